-- Calls the functions of book.typ for the elements that pandoc would write as plain blocks.

local BLOCK_CLASSES = { "guess-space", "entry", "two-columns", "aside", "solution", "keep-with-next", "data-caption" }

local function call_block(name, content)
  return { pandoc.RawBlock("typst", "#" .. name .. "["), pandoc.Div(content), pandoc.RawBlock("typst", "]") }
end

function Div(div)
  for _, name in ipairs(BLOCK_CLASSES) do
    if div.classes:includes(name) then return call_block(name, div.content) end
  end
  return div.content -- a Typst block may not contain a page break or a chapter
end

function Span(span)
  local entry = tonumber(span.attributes.entry)
  if entry then return pandoc.RawInline("typst", ("#%s(%d);"):format(span.classes[1], entry)) end
  return span.content
end

function Image(image)
  local path = pandoc.json.encode(image.src)
  local alt = pandoc.json.encode((pandoc.utils.stringify(image.caption):gsub("%c", " ")))
  local width = tonumber(image.attributes.width) or 700
  return pandoc.RawInline("typst", ("#picture(%s, %s, %s);"):format(path, alt, width))
end

function Table(element)
  for _, column in ipairs(element.colspecs) do
    column[2] = nil -- the width, which Typst then takes from the content
    if element.classes:includes("numbers") then column[1] = "AlignRight" end
    if column[1] == "AlignDefault" then column[1] = "AlignLeft" end
  end
  for _, row in ipairs(element.head.rows) do
    for _, cell in ipairs(row.cells) do cell.contents = call_block("table-label", cell.contents) end
  end
  if element.classes:includes("numbers") then element.colspecs[1][1] = "AlignLeft" end
  return call_block(element.classes:includes("numbers") and "number-table" or "text-table", { element })
end

-- Code stays with its output, and a sentence with the formula, table or question that it introduces.
function Blocks(blocks)
  local result = pandoc.Blocks({})
  for index, block in ipairs(blocks) do
    local next_block = blocks[index + 1]
    local is_introduction = block.t == "Para"
      and (pandoc.utils.stringify(block):match(":%s*$") or next_block and next_block.t == "BlockQuote")
    local has_output = block.t == "CodeBlock" and block.classes:includes("python") and next_block
      and (next_block.t == "CodeBlock" or next_block.t == "RawBlock")
    result:extend(next_block and (is_introduction or has_output) and call_block("keep-with-next", { block }) or { block })
  end
  return result
end

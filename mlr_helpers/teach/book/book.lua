-- Calls the functions of book.typ for the elements that pandoc would write as plain blocks.

local BLOCK_CLASSES = {
  "guess-space", "entry", "two-columns", "aside", "solution", "keep-with-next", "question", "scenario",
  "data-row", "data-panel", "data-caption",
}
local LINE_LENGTH = 100 -- in characters of a table's text
local NARROW_COLUMN_LENGTH = 17

local function call_block(name, content)
  return pandoc.Blocks(pandoc.RawBlock("typst", "#" .. name .. "[")) .. pandoc.Blocks(content)
    .. pandoc.Blocks(pandoc.RawBlock("typst", "]"))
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

-- Typst puts spaces around text, bars and commas, where TeX puts none.
function Math(formula)
  formula.text = formula.text:gsub("\\text{(%a+)}", "\\mathrm{%1}"):gsub("\\text{ ?(.-) ?}", "\\text{%1}")
    :gsub("%d+,[%d,]*%d", function(number)
      return number:gsub(",%d%d%d%f[%D]", ""):match("^[1-9]%d?%d?$") and "\\text{" .. number .. "}"
    end)
  if not formula.text:find("\\%a*|") then formula.text = formula.text:gsub("|([^|&]+)|", "\\left|%1\\right|") end
  return formula
end

-- Typographic quotation marks. Typst's own would make a prime of the apostrophe in "lesson 2's".
function Inlines(inlines)
  local is_word_start = true
  for _, inline in ipairs(inlines) do
    if inline.t == "Str" and inline.text:find("['\"-]") then
      local text = is_word_start and inline.text:gsub('^"', "“"):gsub("^'", "‘") or inline.text
      text = text:gsub('%("', "(“"):gsub("%('", "(‘")
      inline.text = text:gsub('"', "”"):gsub("'", "’"):gsub("%-%-", "-\u{2060}-") -- not a dash
    end
    is_word_start = inline.t == "Space" or inline.t == "SoftBreak" or inline.t == "LineBreak"
  end
  return inlines
end

function Image(image)
  local path = pandoc.json.encode(image.src)
  local alt = pandoc.json.encode((pandoc.utils.stringify(image.caption):gsub("%c", " ")))
  local width = tonumber(image.attributes.width) or 700
  return pandoc.RawInline("typst", ("#picture(%s, %s, %s);"):format(path, alt, width))
end

-- Typst gives equal widths to all columns that wrap. These widths follow the amount of text.
local function set_column_widths(element)
  local maxima, totals, rows = {}, {}, element.head.rows .. (element.bodies[1] or { body = {} }).body
  for _, row in ipairs(rows) do
    for index, cell in ipairs(row.cells) do
      local length = utf8.len(pandoc.utils.stringify(cell.contents))
      cell.contents:walk({ Link = function() length = length + 6 end }) -- its page number
      maxima[index], totals[index] = math.max(maxima[index] or 0, length), (totals[index] or 0) + length
    end
  end
  local natural_length, free_length, weights, weight_sum = 0, LINE_LENGTH, {}, 0
  for index, maximum in ipairs(maxima) do
    natural_length = natural_length + maximum + 3
    weights[index] = maximum > NARROW_COLUMN_LENGTH and totals[index] / #rows + 25 or nil
    if weights[index] then weight_sum = weight_sum + weights[index] else free_length = free_length - maximum - 4 end
  end
  if natural_length <= 1.1 * LINE_LENGTH or free_length < 0.4 * LINE_LENGTH then return end
  for index, maximum in ipairs(maxima) do
    element.colspecs[index][2] = (weights[index] and free_length * weights[index] / weight_sum or maximum + 4) / LINE_LENGTH
  end
end

function Table(element)
  element.classes:insert("typst:no-figure")
  for _, column in ipairs(element.colspecs) do
    column[2] = nil -- the width, which Typst then takes from the content
    if element.classes:includes("numbers") then column[1] = "AlignRight" end
    if column[1] == "AlignDefault" then column[1] = "AlignLeft" end
  end
  if not element.classes:includes("numbers") then set_column_widths(element) end
  for _, row in ipairs(element.head.rows) do
    for _, cell in ipairs(row.cells) do cell.contents = call_block("table-label", cell.contents) end
  end
  if element.classes:includes("numbers") then element.colspecs[1][1] = "AlignLeft" end
  if element.classes:includes("in-panel") then return element end
  return call_block(element.classes:includes("numbers") and "number-table" or "text-table", { element })
end

-- Code stays with its output, and a sentence with the formula, table or question that it introduces.
function Blocks(blocks)
  local result = pandoc.Blocks({})
  for index, block in ipairs(blocks) do
    local next_block = blocks[index + 1]
    if next_block and next_block.text == "]" then next_block = nil end -- the end of a call
    local text = block.t == "Para" and next_block and pandoc.utils.stringify(block) or ""
    local is_caption = #text < 120 and next_block and (next_block.t == "CodeBlock" or next_block.t == "RawBlock")
    local is_introduction = text ~= "" and (text:match(":%s*$") or is_caption or next_block.t == "BlockQuote")
    local has_output = block.t == "CodeBlock" and block.classes:includes("python") and next_block
      and (next_block.t == "CodeBlock" or next_block.t == "RawBlock")
    result:extend(next_block and (is_introduction or has_output) and call_block("keep-with-next", { block }) or { block })
    if block.t == "OrderedList" and next_block and next_block.t == "OrderedList" then
      result:insert(pandoc.RawBlock("typst", "#block()")) -- or Typst would number both lists as one
    end
  end
  return result
end

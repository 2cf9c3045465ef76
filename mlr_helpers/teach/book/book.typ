// The book's layout. The chapters are appended to this file.

#let accent = rgb("#0b5c94")
#let muted = rgb("#55606e")
#let rule = rgb("#cbd5e1")
#let sans = ("Source Sans 3", "DejaVu Sans")

#let running-head = context {
  let page-number = here().page()
  let chapters = query(heading.where(level: 1)).filter(it => it.location().page() <= page-number)
  if chapters == () or chapters.last().location().page() == page-number { return }
  // The head names the section at the top of the page.
  let sections = query(heading.where(level: 2).after(chapters.last().location())).filter(it => {
    let (page, y) = it.location().position()
    page < page-number or (page == page-number and y < 60mm)
  })
  set text(font: sans, size: 9pt, fill: muted)
  block(width: 100%, inset: (bottom: 5pt), stroke: (bottom: 0.4pt + rule), {
    chapters.last().body
    h(1fr)
    if sections != () { sections.last().body }
  })
}

#set document(title: sys.inputs.title, keywords: sys.inputs.signature, date: none)
#set page(paper: sys.inputs.paper, margin: (x: 25mm, top: 26mm, bottom: 24mm))
#set text(font: ("Libertinus Serif", "New Computer Modern Math", "DejaVu Sans"), size: 11pt, lang: "en", region: "gb")
#set par(justify: true, leading: 0.62em, spacing: 0.95em)
#set list(indent: 0.6em, spacing: 0.75em)
#set enum(indent: 0.6em, spacing: 0.75em)
#set math.mat(column-gap: 1em, align: right)
#let overline = math.macron // pandoc writes a bar over a letter as a heavy rule

// Shrinks content that cannot wrap, so that no digit leaves the page.
#let fit-width(body) = layout(size => {
  let width = measure(body).width
  if width <= size.width { body } else { scale(size.width / width * 100%, reflow: true, box(width: width + 1pt, body)) }
})
#let keep-with-next(body) = block(sticky: true, width: 100%, body)
#let horizontalrule = line(length: 100%, stroke: 0.4pt + rule)

#show heading: set text(font: sans, fill: accent, weight: 600, hyphenate: false)
#show heading: set par(justify: false)
#show heading.where(level: 1): it => pagebreak(weak: true) + v(14mm) + block(
  width: 100%, below: 9mm, inset: (bottom: 9pt), stroke: (bottom: 2pt + rgb("#e69f00")), text(size: 23pt, it.body),
)
#show heading.where(level: 2): set text(size: 14.5pt)
#show heading.where(level: 2): set block(above: 1.6em, below: 0.8em)
#show heading.where(level: 3): set text(size: 12pt)
#show heading.where(level: 3): set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 4): set block(above: 1.3em, below: 0.8em)

// A cross-reference must also work on paper, so it gives its page.
#show link: it => if type(it.dest) == label {
  text(fill: accent, it) + text(size: 0.8em, fill: muted)[~(p.~#context counter(page).at(it.dest).first())]
} else if type(it.dest) == str { text(fill: accent, it) } else { it }

#show math.equation.where(block: true): it => {
  set par(leading: 0.9em)
  block(width: 100%, above: 1.1em, below: 1.1em, align(center, fit-width(it)))
}
#show raw: set text(font: ("DejaVu Sans Mono", "DejaVu Sans"))
#show raw.where(block: true): it => {
  set par(justify: false, leading: 0.55em)
  let is-code = it.lang != none
  // A line of 100 characters, the most that the course's code has, fits at the smaller size.
  set text(size: if it.lines.any(line => line.text.clusters().len() > 88) { 7.15pt } else { 8pt })
  block(
    width: 100%, above: 0.9em, below: 1.2em, inset: (x: 7pt, y: if is-code { 7pt } else { 2pt }),
    breakable: it.lines.len() > 14, radius: if is-code { 3pt } else { 0pt },
    fill: if is-code { rgb("#f1f5f9") }, stroke: if not is-code { (left: 2pt + rule) },
    // Aligned columns must not wrap.
    if not is-code and it.text.contains("  ") and it.lines.len() < 45 { fit-width(it) } else { it },
  )
}
#show quote.where(block: true): it => block(
  width: 100%, inset: (x: 11pt, y: 9pt), above: 1.1em, below: 1.1em, breakable: false,
  fill: rgb("#fff7e6"), stroke: (left: 3pt + rgb("#e69f00")), it.body,
)

#set table(inset: (x: 5pt, y: 4pt), stroke: (_, y) => (bottom: 0.3pt + rule))
#set table.hline(stroke: 0.7pt)
#set table.cell(breakable: false)
#show table: set text(size: 9.5pt)
#show table: set par(justify: false)
#show table: it => { show raw: code => { show regex("[_.]"): mark => mark + sym.zws; code }; it }
#let table-label(body) = text(font: sans, weight: 600, body)
// Content that is taller than `max-share` of a page may break, so that it leaves no large gap.
#let keep-together(body, max-share) = layout(size => block(
  width: 100%, breakable: measure(body, width: size.width).height > max-share * size.height, body,
))
#let text-table(body) = keep-together(align(center, body), 30%)
#let number-table(body) = text-table(fit-width(body))

// An exercise's tables stand side by side, as many as fit.
#let data-panel(body) = box(baseline: top, inset: (x: 9pt), fit-width(body))
#let data-row(body) = block(width: 100%, {
  set par(justify: false)
  align(center, body.children.filter(it => it.func() == box).join(" "))
})
#let data-caption(body) = block(below: 0.6em, text(size: 9.5pt, body))
#let question(body) = block(above: 1.5em, keep-together(body, 60%))
#let scenario(body) = block(above: 1.9em, sticky: true, keep-together(body, 35%))

// `width` is in the notebook's pixels. These scales print all labels at about one size: the
// exercises' vector figures are given at a reduced width.
#let picture(path, alt, width) = block(width: 100%, above: 1.2em, below: 1.2em, layout(size => align(
  center, image(path, alt: alt, width: calc.min(size.width, width * if path.ends-with(".svg") { 0.66pt } else { 0.47pt })),
)))

// Ruled lines fill the page, so that the answer to a guess is on the next one.
#let guess-space(_) = {
  block(height: 1fr, width: 100%, clip: true, {
    text(font: sans, size: 9pt, fill: muted)[Your guess, and your reasons. The answer is on the next page.]
    for index in range(1, 27) { place(top, dy: 3mm + index * 9mm, horizontalrule) }
  })
  pagebreak()
}
#let aside(body) = block(text(font: sans, size: 9pt, fill: muted, body))
#let solution(body) = { set text(size: 10pt); body }
#let two-columns(body) = { set text(size: 9.5pt); set par(justify: false); columns(2, gutter: 7mm, body) }
#let entry(body) = block(spacing: 0.75em, breakable: false, inset: (left: 1em), { set par(first-line-indent: (amount: -1em, all: true)); body })

#let index-mark(entry) = [#metadata(entry)<index-mark>]
#let index-pages(entry) = context {
  let locations = query(metadata.where(value: entry)).map(it => it.location()).dedup(key: it => it.page())
  for location in locations [, #link(location, str(counter(page).at(location).first()))]
}

#page(margin: (x: 32mm, y: 70mm), {
  set par(justify: false)
  text(font: sans, size: 34pt, weight: 600, fill: accent, sys.inputs.title)
  line(length: 100%, stroke: 2pt + rgb("#e69f00"))
})
#set page(header: running-head, numbering: "1")
#show outline.entry.where(level: 1): set block(above: 1.2em, sticky: true)
#show outline.entry.where(level: 1): set text(font: sans, weight: 600, fill: accent)
#heading(outlined: false)[Contents]
#two-columns({ set par(leading: 0.45em); set text(size: 9pt); outline(title: none, depth: 2, indent: 0.8em) })


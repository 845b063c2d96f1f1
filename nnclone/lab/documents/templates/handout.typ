// A pandoc template. Numbers of sections, figures and tables are already in the text.
#let serif = ("Libertinus Serif", "Noto Serif CJK SC", "Source Han Serif SC", "SimSun", "Songti SC")
#let cjk-sans = ("Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC")
#let muted-color = rgb("#59636e")
#let border-color = rgb("#c8ced6")
#let small(body) = text(size: 0.85em, fill: muted-color, body)

#let space(height) = block(width: 100%, height: height, stroke: 0.4pt + border-color, breakable: false)

#set document(title: [$title$])
#set page(paper: "a4", margin: (x: 22mm, y: 24mm), numbering: "1")
#set text(font: serif, size: 11pt, lang: "$if(has-cjk)$zh$else$$language$$endif$")
#set par(justify: true, leading: $if(has-cjk)$0.85em$else$0.65em$endif$, spacing: 1.4em)
#set smartquote(enabled: false)
#show heading: set text(font: ("Libertinus Serif", ..cjk-sans))
#show heading: set block(above: 1.6em, below: 1em)
#show link: set text(fill: rgb("#0b5cad"))
#show math.equation: set text(font: ("New Computer Modern Math", ..serif))
// Chinese fonts have no italic face.
#show emph: it => {
  show regex("\p{Han}"): character => box(skew(ax: -12deg, character))
  it
}

#show raw: set text(font: ("DejaVu Sans Mono", ..cjk-sans), cjk-latin-spacing: none)
#show raw.where(block: true): it => {
  set par(justify: false, leading: 0.6em)
  set text(fill: rgb("#b3261e")) if it.lang == "error"
  // A wide character takes two columns of DejaVu Sans Mono.
  show regex("[\u{2e80}-\u{a4cf}\u{ac00}-\u{d7a3}\u{ff01}-\u{ff60}]"): box.with(width: 1.204em)
  if it.lang in ("output", "error") {
    block(width: 100%, inset: (left: 8pt, y: 4pt), stroke: (left: 2pt + border-color), it)
  } else {
    block(width: 100%, inset: 7pt, radius: 3pt, fill: rgb("#f5f6f8"), it)
  }
}

#set figure(numbering: none)
#show figure: set block(above: 1.4em, below: 1.4em)
#show figure.caption: set text(size: 9.5pt)
#show figure.where(kind: table): set figure.caption(position: top)
// Only a table that is too tall for one page is split.
#show figure.where(kind: table): it => context {
  set block(breakable: measure(it.body, width: 166mm).height > 200mm)
  it
}
#set table(inset: (x: 4pt, y: 4.5pt), stroke: (x: none, y: 0.4pt + border-color))
#set table.hline(stroke: 0.7pt)
#show table: set text(size: 9.5pt, hyphenate: false)
#show table: set par(justify: false, leading: 0.45em)

#let title-block = align(center, {
  set par(justify: false)
  text(size: 22pt, weight: "bold", font: ("Libertinus Serif", ..cjk-sans))[$title$]
  parbreak()
  text(size: 12pt, fill: muted-color)[$subtitle$]
})
$if(has-cover)$
#page(numbering: none)[
  #v(2fr)
  #title-block
  #v(2fr)
  #set text(size: 13pt)
  #align(center, grid(
    columns: (auto, 75mm),
    align: left + bottom,
    inset: (x: 6pt, top: 14pt, bottom: 5pt),
    stroke: (x, y) => if x == 1 { (bottom: 0.5pt) },
$for(cover-fields)$
    [$it.label$], [$it.value$],
$endfor$
  ))
  #v(3fr)
]
$else$
#title-block
$endif$
$if(has-contents)$
#outline(title: [$contents-title$], depth: 1)
$if(has-cover)$
#pagebreak()
$else$
#v(1em)
$endif$
$endif$

$body$

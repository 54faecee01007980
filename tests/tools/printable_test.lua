local printable = require("tickwood.base.printable")
local spec = require("support.spec")

spec.test("text in any script is left alone", function()
  spec.equal(printable.line("garde é 番人 🐺 \\n"), "garde é 番人 🐺 \\n")
end)

spec.test("what a terminal would obey is escaped", function()
  spec.equal(printable.line("a\27[2J\n\0\127"), "a\\x1B[2J\\n\\x00\\x7F")
  spec.equal(printable.line("\194\155"), "\\xC2\\x9B")
  spec.equal(printable.line("\226\128\174"), "\\xE2\\x80\\xAE")
  spec.equal(printable.lines("a\n\tb\r"), "a\n\tb\\r")
end)

spec.test("bytes that are not UTF-8 are escaped", function()
  spec.equal(
    printable.line("\255é\169\237\160\128\192\128"),
    "\\xFFé\\xA9\\xED\\xA0\\x80\\xC0\\x80"
  )
end)

spec.test("a number reads back as itself", function()
  spec.equal(printable.number(2.25), "2.25")
  spec.equal(printable.number(3.0), "3")
  spec.equal(printable.number(0.1 + 0.2), "0.30000000000000004")
  spec.equal(printable.number(0 / 0), "nan")
  spec.equal(printable.number(-math.huge), "-inf")
end)

spec.test("seconds are rounded, but never to nothing", function()
  spec.equal(printable.seconds(1.2000000001), "1.2 s")
  spec.equal(printable.seconds(100), "100 s")
  spec.equal(printable.seconds(0), "0 s")
  spec.equal(printable.seconds(0.0002), "0.0002 s")
end)

spec.test("cyclic, long and faulty values are cut short", function()
  local cyclic = { 7, name = 'a"b' }
  cyclic.self = cyclic
  spec.equal(printable.value(cyclic), '{7, name = "a\\"b", self = {...}}')
  spec.equal(printable.value({ 1, 2, 3, 4 }, 1, 2), "{1, 2, ... 2 more}")
  spec.equal(printable.value(setmetatable({}, { __tostring = error })), "table")
end)

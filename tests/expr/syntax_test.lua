local expressions = require("tickwood.tree.expressions")
local spec = require("support.spec")

local test, equal = spec.test, spec.equal

local function shape(part)
  local words = { part.type == "constant" and tostring(part.value) or part.name or part.type }
  for index, operand in ipairs(part) do
    words[index + 1] = shape(operand)
  end
  local is_leaf = #part == 0 and part.type ~= "function"
  return is_leaf and words[1] or ("%s(%s)"):format(part.type, table.concat(words, " "))
end

local function shape_of(source)
  return shape(assert(expressions.parse(source)).root)
end

test("the parsed form follows Lua's precedence", function()
  equal(shape_of("a + b * -2"), "operator(+ a operator(* b operator(- 2)))")
  equal(
    shape_of("not a.b or #c ^ 2"),
    "operator(or operator(not field(b a)) length(length operator(^ c 2)))"
  )
  equal(
    shape_of("(a or b).c[i]:m(1, f())"),
    "method(m index(index field(c operator(or a b)) i) 1 function(f))"
  )
  equal(
    shape_of("min(a, 'x', nil) + lerp(a, b, true)"),
    "operator(+ builtin(min a x nil) builtin(lerp a b true))"
  )
end)

test("a part knows its place in the source", function()
  local source = "1 + (a).pos.x "
  local part = expressions.parse(source).root[2]
  equal({ source:sub(part.from, part.to), part.column }, { "(a).pos.x", 13 })
  equal({ expressions.parse("1").root.integer, expressions.parse("1.0").root.integer }, { true })
end)

test("keys are listed once, without fields, strings or functions", function()
  equal(expressions.parse("b + a.c > min(b, 'd') and f(e)").keys, { "b", "a", "e" })
end)

test("actor is a key unless the expression sees the game, and item unless it is a score", function()
  equal(expressions.parse("actor == item and exp(1)").keys, { "actor", "item" })
  equal(expressions.parse("actor == item and x.y").keys, { "item", "x" })
  equal(expressions.parse("actor == item", true).keys, { "actor" })
  equal(expressions.parse("actor.hp").root[1].type, "actor")
end)

test("it tells whether an expression can give an object", function()
  for _, source in ipairs({ "a", "(a)", "a or 1", "1 and a", "min(a)", "a.b", "f()", "- -1 and a" }) do
    equal(expressions.parse(source).may_give_object, true, source)
  end
  for _, source in ipairs({ "1", "a and 1", "score + 1", "not a", "'or'", "min(a, b)", "a == b" }) do
    equal(expressions.parse(source).may_give_object, false, source)
  end
end)

test("check refuses an unknown function, and methods if asked to, with a column", function()
  local rules = { functions = { dist = true }, methods = false }
  assert(expressions.check("dist(a.b, 1)", rules))
  local _, message, column = expressions.check("1 + dsit(a)", rules)
  equal(column, 5)
  spec.contains(message, "unknown function 'dsit'", 'did you mean "dist"?')
  equal(select(3, expressions.check("a:b()", rules)), 3)
  equal(select(3, expressions.check("a +")), 4)
end)

test("each listed built-in is one", function()
  for _, name in ipairs(expressions.builtins) do
    local syntax = expressions.parse(name .. "(1)") or expressions.parse(name .. "(1, 2, 3)")
    equal(syntax.root.type, "builtin", name)
  end
end)

test("a very long expression is parsed without recursion", function()
  equal(expressions.parse("a" .. (".b"):rep(50000)).keys, { "a" })
end)

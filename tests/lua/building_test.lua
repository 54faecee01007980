local bt = require("tickwood")
local scripted = require("support.scripted")
local spec = require("support.spec")
local core = require("tickwood.core")
local kinds = require("tickwood.tree.kinds")
local optional = require("tickwood.base.optional")
local suggest = require("tickwood.base.suggest")

local test, play, equal = spec.test, scripted.play, spec.equal
local P = scripted.plain

-- Runs one statement as line 2 of "user.lua", where it must be blamed.
local function refuses(statement, ...)
  local chunk = assert(load("local bt, fn = ...\nlocal _ = " .. statement, "@user.lua"))
  local ok, message = pcall(chunk, bt, function() end)
  assert(not ok, statement .. " was accepted")
  equal(message:match("^[^ ]*"), "user.lua:2:", message)
  spec.contains(message, ...)
end

test("require sets no globals, and loads none of the tools", function()
  local before, loaded = {}, {}
  for name in pairs(_G) do
    before[name] = true
  end
  for name, module in pairs(package.loaded) do
    if name:find("^tickwood") and name ~= "tickwood.core" then
      loaded[name], package.loaded[name] = module, nil
    end
  end
  local spawn = core.World.Spawn
  require("tickwood")
  local tools = { package.loaded["tickwood.inspect.draw"], package.loaded["tickwood.files"] }
  core.World.Spawn = spawn
  for name, module in pairs(loaded) do
    package.loaded[name] = module
  end
  equal(tools, {})
  for name in pairs(_G) do
    assert(before[name], name)
  end
end)

test("every kind has a constructor, which works in all three forms", function()
  local samples = { text = "k", expression = "k", test = "k", seconds = 1, count = 1 }
  for _, kind in ipairs(kinds.list) do
    local given = {}
    for index, parameter in ipairs(kind.parameters) do
      given[index] = not parameter.optional and (samples[parameter.type] or print) or nil
    end
    local make, a, b, c = bt[kind.name], given[1], given[2], given[3]
    for _, node in ipairs({ make(a, b, c), make.Create(a, b, c), make:Create(a, b, c) }) do
      equal(node.kind, kind.name)
    end
  end
  equal(bt.Sequence:Create("named").name, "named")
  equal(bt.ForEach:Create("a", "b").args, { "a", "b" })
end)

test("a composite takes a name, options and children, and Add returns the node", function()
  local tree = bt.Sequencer("s", { step = true, P("a", "S"), scripted.answers("b", "S") })
  assert(tree:Add(P("c", "S"), P("d", "S")) == tree)
  play(tree, { "a > running", "b > running", "c > running", "d > success" })
end)

test("a modifier returns a new node with its own list of children", function()
  local original = bt.Sequencer({ P("a", "S") })
  local copy = original:When("go"):Name("copy"):Add(P("b", "S"))
  original:Add(P("c", "S"))
  play(original, { "a c > success" })
  play(copy, { "failure", scripted.set("go", true), "a b > success" })
  equal(original.name, nil)
end)

test("a modified machine has its own states and transitions", function()
  local original = bt.StateMachine():State("one", P("a", "R"))
  local copy = original:Name("copy"):State("two", P("b", "R")):Transition("one", "two", "true")
  play(original, { "a > running" })
  play(copy, { "b > running" })
  original:State("two", P("c", "R"))
end)

test("tables given to a constructor may be changed afterwards", function()
  local range, mapping = { 1, 1 }, { inner = "outer" }
  local tree = bt.Scope(mapping):Add(bt.Sequencer({ bt.Check("inner"), bt.Wait(range) }))
  range[1], range[2], mapping.inner = 9, 9, "other"
  play(tree, { blackboard = { outer = true }, "running", "success" })
end)

test("editing a node changes later agents only", function()
  local inner = bt.Sequencer()
  local tree = bt.Selector({ inner })
  local early = tree:Spawn()
  inner:Add(bt.Fail())
  equal({ early:Tick(), tree:Spawn():Tick() }, { "success", "failure" })
end)

test("Spawn compiles a tree again only after an edit below it", function()
  local machine = bt.StateMachine():State("one", bt.Idle())
  local tree = bt.Selector({ machine })
  local first = core.program(tree:Spawn())
  bt.Selector():Add(tree)
  tree:Name("copy"):Add(bt.Idle())
  assert(core.program(bt.World():Spawn(tree)) == first)
  machine:OnSuccess("one", "one")
  assert(core.program(tree:Spawn()) ~= first)
end)

test("a node that has been spawned and called is still collected", function()
  local watched = setmetatable({ bt.Sequencer({ bt.Idle() }) }, { __mode = "v" })
  local function use(node)
    node(node)
  end
  use(watched[1])
  for _ = 1, 3 do
    collectgarbage()
  end
  equal(watched[1], nil)
end)

test("tostring draws the tree", function()
  spec.contains(tostring(bt.Selector("guard", { P("flee", "S") })), "guard", "flee")
end)

test("a wrong argument is refused with what would be right", function()
  refuses("bt.Action('swing')", 'Action "swing"', "must be a function", "got nil")
  refuses("bt.Do({})", "must be a function, got a table")
  refuses("bt.Check(fn)", "expression in a string")
  refuses("bt.Set(1, 2)", "key must be a string")
  refuses("bt.WaitFor()", "event must be a string")
  refuses("bt.Selector(5)", "bt.Selector([name], [options])")
  refuses("bt.Selector(bt.Idle())", "children go in :Add")
  refuses("bt.Inverter(bt.Idle())", "children go in :Add")
  refuses("bt.Selector:Create({fallback = 'no'})", "fallback must be true or false")
  refuses("bt.Selector.Create('a\\0b')", "zero byte")
  refuses("bt.Cooldown(1, {after = 'fail'})", '"success" or "any"')
  refuses("bt.Scope({'enemy'})", '{inner = "outer"}')
  refuses("bt.Scope({}, {unmapped = 'all'})", '"private", "inherit" or "share"')
  refuses("bt.Idle():Name(5)", "must be a string")
  refuses("bt.Idle():When()", "must be a function, an expression")
  refuses("bt.Idle():When(bt.Idle())", "Condition, Check or Received", "got the node Idle")
  refuses("bt.Idle():When('a', 'b')", ":When(test)")
  refuses("bt.Idle().Spawn()", "with a colon")
  refuses("bt.Idle()(nil, nil)", "dt must be")
  refuses("bt.ForEach('posts')", "two blackboard keys")
  refuses("bt.ForEach('posts', 'post', { resume = true })", "resume_after_halt")
end)

test("an unknown option is refused with near matches", function()
  refuses("bt.Sequencer('s', {stpe = true})", 'Sequencer "s"', 'did you mean "step"?')
  refuses("bt.Race({succeed = 1})", "it takes none")
  refuses("bt.Action({strat = fn})", 'did you mean "start"?')
  refuses("bt.Idle():Spawn(nil, {blackbaord = {}})", 'did you mean "blackboard"?')
  refuses("bt.World():Spawn(bt.Idle(), nil, {intervall = 1})", 'did you mean "interval"?')
  refuses("bt.World({sed = 1})", 'did you mean "seed"?')
  refuses("bt.StateMachine():State('a', fn, {finale = true})", 'did you mean "final"?')
  refuses("bt.Define('T', {tick = fn, childern = 'one'})", 'did you mean "children"?')
end)

test("a wrong time, count, chance or weight is refused when built, naming the node", function()
  for _, seconds in ipairs({ "-1", "0/0", "{2, 1}", "{-1, 1}", "{1}", "{1, 2, 3}", "true", "" }) do
    refuses(("bt.Wait(%s)"):format(seconds), "Wait: seconds must be")
    refuses(("bt.Timeout(%s)"):format(seconds), "Timeout: seconds must be")
  end
  for _, chance in ipairs({ "40", "-0.1", "0/0", "" }) do
    refuses(("bt.Do('bite', fn):Chance(%s)"):format(chance), '"bite"', "from 0 to 1")
  end
  refuses("bt.Idle():Chance(0.5, -1)", "seconds must be")
  refuses("bt.Repeater(1.5)", "Repeater", "whole number")
  refuses("bt.Limiter()", "Limiter", "whole number")
  refuses("bt.Parallel({fail = -1})", "Parallel", '"all"')
  refuses("bt.Idle():Weight(-1)", "from 0 up")
  refuses("bt.Idle():Priority(0/0)", "got NaN")
end)

test("an expression's syntax error comes when it is built, with its column", function()
  refuses("bt.Check('hp < < 3')", "Check", "hp < < 3", "column 6")
  refuses("bt.Compute('x', 'hp < < 3')", "column 6")
  refuses("bt.Wait('hp < < 3')", "column 6")
  refuses("bt.Do('flee', fn):While('hp < < 3')", "flee", "column 6")
  refuses("bt.StateMachine():Transition('a', 'b', 'hp < < 3')", "column 6")
end)

test("a test may be named, but carries no other modifier", function()
  play(bt.Succeed():When(bt.Check("true"):Name("fine")), { "success" })
  refuses("bt.Idle():When(bt.Check('a'):Chance(0.5))", "cannot carry :Chance")
end)

test("a wrong child is refused", function()
  refuses("bt.Idle():Add(fn)", "a leaf takes no children")
  refuses("bt.Inverter():Add(fn):Add(fn)", "exactly one child")
  refuses("bt.ForEach('a', 'b'):Add(fn, fn)", "ForEach", "exactly one child")
  refuses("bt.Selector():Add()", "must be a node or a function, got nil")
  refuses("bt.Selector({fn, nil, fn})", "child 2", "got nil")
  refuses("bt.Selector():Add(bt.Succeed)", "Succeed, which has not been called")
  refuses("bt.StateMachine():Add(fn)", ":State(name, node)")
end)

test("a refused Add adds nothing", function()
  local tree = bt.Sequencer()
  spec.raises(function()
    tree:Add(bt.Fail(), 5)
  end)
  play(tree, { "success" })
end)

test("a cycle is refused, also through a copy or a state", function()
  local inner, machine = bt.Sequencer("inner"), bt.StateMachine()
  local outer = bt.Selector("outer", { bt.Inverter():Add(inner), machine })
  for _, child in ipairs({ inner, outer, outer:Name("copy") }) do
    spec.raises(function()
      inner:Add(child)
    end, "building_test.lua:", "cycle")
  end
  spec.raises(function()
    machine:State("again", outer)
  end, "cycle")
end)

test("an unfinished tree is refused at Spawn, with the node's path and line", function()
  refuses(
    "bt.Selector('guard', {bt.Cooldown(1)}):Spawn()",
    "guard/Cooldown",
    "built at user.lua:2",
    ":Add"
  )
  refuses("bt.Repeater()()", "has no child")
  refuses("bt.World():Spawn(bt.ForEach('a', 'b'))", "has no child")
  refuses("bt.StateMachine('m'):Spawn()", 'StateMachine "m"', "has no states")
  local machine = "bt.StateMachine('m'):State('patrol', fn)"
  refuses(machine .. ":OnSuccess('patrol', 'patorl'):Spawn()", '"m"', 'did you mean "patrol"?')
  refuses(machine .. ":Transition('chase', 'patrol', fn):Spawn()", 'no state "chase"')
  refuses(machine .. ":State('patrol', fn)", "already")
  refuses(machine .. ":OnFailure('patrol', '*')", "must be one state")
  refuses("bt.Selector():State('a', fn)", "only a StateMachine")
end)

test("wrong options for an agent, a world or a blackboard are refused", function()
  refuses("bt.Idle():Spawn(nil, 5)", "options must be a table")
  refuses("bt.Idle():Spawn(nil, {seed = 1.5})", "seed must be a whole number")
  refuses("bt.Idle():Spawn(nil, {parent = {}})", "bt.Blackboard")
  refuses("bt.Idle():Spawn(nil, {blackboard = {1}})", "keys must be strings")
  refuses("bt.Idle():Spawn(nil, {interval = 1})", "world:Spawn")
  refuses(
    "bt.Idle():Spawn(nil, {blackboard = bt.Blackboard(), parent = bt.Blackboard()})",
    "SetParent"
  )
  refuses("bt.World():Spawn(bt.Idle(), nil, {interval = -1})", "interval must be")
  refuses("bt.World():Spawn('guard')", "must be a node")
  refuses("bt.World().Spawn(bt.Idle())", "world:Spawn(node)")
  refuses("bt.World({on_error = true})", "must be a function")
  refuses("bt.Blackboard(5)", "table of initial values")
  refuses("bt.Blackboard({}, {})", "parent must be a Blackboard")
  refuses("bt.Define('T', {})", "tick must be a function")
end)

test("a tree past the limits of depth or size is refused", function()
  local function nest(depth, copies)
    local node = bt.Succeed()
    for _ = 2, depth do
      node = bt.Sequencer({ node, copies == 2 and node or nil })
    end
    return node
  end
  equal(nest(256):Spawn():Tick(), "success")
  spec.raises(function()
    nest(20000):Spawn()
  end, "building_test.lua:", "256")
  spec.raises(function()
    nest(60, 2):Spawn()
  end, "building_test.lua:", "nodes")
end)

test("near matches are few, nearest first, and absent when nothing is near", function()
  local names = { "Selector", "ReactiveSelector", "Sequencer", "Set" }
  equal(suggest.near("selecter", names), { "Selector" })
  equal(suggest.near("selector", names), { "Selector", "ReactiveSelector" })
  equal(suggest.near("a", { b = 1, c = 1, d = 1, e = 1 }), { "b", "c", "d" })
  equal(suggest.hint("banana", names), "")
  equal(suggest.hint(5, names), "")
end)

local test_on_files = spec.only_if(not require("support.lua").is_built_in, "it is built in")

test_on_files("a missing optional module names its package", function()
  local cpath, path = package.cpath, package.path
  package.cpath, package.path = "", ""
  local ok, message = pcall(optional.require, "tickwood.xml")
  package.cpath, package.path = cpath, path
  equal(ok, false)
  spec.contains(message, "Expat", "libexpat1-dev", "was not built")
  assert(optional.require("tickwood.core") == core)
end)

test("a node knows the line that built it, in every form", function()
  local Mine = bt.Define("Mine", { tick = print })
  local line = debug.getinfo(1, "l").currentline + 2
  -- stylua: ignore
  local nodes = { bt.Idle(), bt.Idle.Create(), bt.Idle:Create(), Mine(), Mine:Create(), bt.Race():Add(print).children[1], bt.Race({ print }).children[1] }
  for _, node in ipairs(nodes) do
    equal(node.where:match("[%w_.]+:%d+$"), "building_test.lua:" .. line)
  end
end)

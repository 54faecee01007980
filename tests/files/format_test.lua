local bt = require("tickwood")
local files = require("tickwood.files")
local spec = require("support.spec")
local support = require("files.support")

local test, equal, expect, own, refuses =
  spec.test, spec.equal, support.expect, support.own, support.refuses

test("a string is a leaf, and options and modifiers stand on the node", function()
  local text =
    own([[{"type": "Sequence", "step": true, "while": "hp > 0", "children": ["a", "b"]}]])
  expect(text, { a = "S", b = "R" }, "a R, b R, -b F", {
    values = function()
      return { hp = 1 }
    end,
    before = {
      [3] = function(bb)
        bb.hp = 0
      end,
    },
  })
end)

test("a Lua table has the same shape, and may list children, nodes and functions", function()
  local root = {
    type = "Selector",
    bt.Fail(),
    function()
      return false
    end,
    "a",
  }
  local tree = bt.Parse({ tickwood = 1, root = root }, { a = bt.Set("x", 1) })
  local agent = tree:Spawn()
  equal({ agent:Tick(), agent.blackboard.x, agent:Status("a") }, { "success", 1, "success" })
end)

test("the type beside a leaf says how its function is run", function()
  local function nothing() end
  for kind, status in pairs({ Do = "success", Condition = "failure", Coroutine = "success" }) do
    local text = own(('{"type": "%s", "leaf": "f"}'):format(kind))
    equal(bt.Parse(text, { f = nothing }):Spawn():Tick(), status)
  end
end)

test("a function gets its args as a fourth argument", function()
  local seen = {}
  local function say(_, _, _, args)
    seen[#seen + 1] = args
    return true
  end
  local text = own(
    '{"type": "Sequencer", "children": [{"leaf": "say", "args": {"n": [1], "z": null}}, "say"]}'
  )
  bt.Parse(text, { say = say })()
  equal(seen, { { n = { 1 } }, {} })
end)

test("a Template builds a node for each use, also in a shared tree", function()
  local uses = 0
  local times = bt.Template(function(args, children, use)
    uses = uses + 1
    equal(use.leaf, "times")
    return bt.Repeater(args.n):Add(children[1])
  end)
  local text =
    [[{"tickwood": 1, "root": {"type": "Sequencer", "children": [{"tree": "t"}, {"tree": "t"}]},
    "trees": {"t": {"leaf": "times", "args": {"n": 2}, "child": "a"}}}]]
  bt.Parse(text, support.scripted({ a = "S" }, { times = times }))
  equal(uses, 2)
  expect(text, { a = "S" }, "a R, a a R, a S", { leaves = { times = times } })
end)

test("a bound node is left as it was when a file gives it children", function()
  local both = bt.Parallel()
  expect(
    own('{"leaf": "both", "children": ["a", "b"]}'),
    { a = "R", b = "S" },
    "a b R",
    { leaves = { both = both } }
  )
  equal(#both.children, 0)
end)

test("parameters fill whole values, parts of texts and leaves' names, and pass down", function()
  local text = [[{"tickwood": 1, "root": {"tree": "outer", "args": {"n": 2}}, "trees": {
    "outer": {"params": {"n": null}, "root": {"tree": "inner", "args": {"times": "$n", "act": "a"}}},
    "inner": {"params": {"times": 9, "act": null, "step": false, "last": true}, "root":
      {"type": "StateMachine", "states": [{"name": "only", "final": "$last", "node":
        {"type": "Sequencer", "step": "$step", "children": [
          {"type": "Repeater", "count": "$times", "child": "$act"},
          {"type": "Compute", "key": "k$times", "expression": "$times * 10"},
          {"type": "Set", "key": "price", "value": "$dollars"}]}}]}}}}]]
  local bb = expect(text, { a = "S" }, "a R, a S")
  equal({ bb.k2, bb.price }, { 20, "$dollars" })
  refuses(text:gsub('"n": 2', '"m": 2'), 'no parameter "m"', 'needs a value for "n"')
end)

test("functions stand as tests, numbers and services by name", function()
  local text = own([[{"type": "Service", "seconds": 0, "leaf": "scan", "when": {"leaf": "yes"},
    "child": {"type": "Wait", "seconds": {"leaf": "two"}}}]])
  local leaves = {
    yes = function()
      return true
    end,
    two = function()
      return 2
    end,
    scan = function(actor)
      table.insert(actor.log, "scan")
    end,
  }
  expect(text, {}, "scan R, scan R, scan S", { leaves = leaves })
  expect(text, {}, "R, S", { options = { stub = true } })
end)

test("stubs carry the name, succeed, and run their children in order", function()
  local text = own(
    [[{"leaf": "group", "when": {"type": "Condition", "leaf": "ready"}, "children": ["a", "zap"]}]]
  )
  expect(text, { a = "RS" }, "a R, a S", { options = { stub = true } })
  local tree, info = files.Read(nil, text, nil, { stub = true })
  equal(info, { format = "tickwood", files = {}, stubs = { "a", "group", "ready", "zap" } })
  tree()
  equal(tree:Agent():Status("group/zap"), "success")
end)

test("includes are found from the including file, read once, and listed", function()
  support.in_folder({
    ["npc"] = '{"tickwood": 1, "include": ["lib\\\\a.json", "lib/b.json"], "root": {"tree": "a"}}',
    ["lib/a.json"] = '{"tickwood": 1, "include": "../lib/b.json", "trees": {"a": {"tree": "b"}}}',
    ["lib/b.json"] = '{"tickwood": 1, "trees": {"b": {"type": "Idle"}, "c": {"type": "Fail"}}}',
  }, function(folder)
    local tree, info = files.Read(folder .. "npc")
    equal(tree:Spawn():Tick(), "running")
    equal(info.files, { folder .. "npc", folder .. "lib/a.json", folder .. "lib/b.json" })
    equal(bt.Load(folder .. "npc", nil, { tree = "c" }):Spawn():Tick(), "failure")
    local text = '{"tickwood": 1, "include": "b.json", "root": {"tree": "c"}}'
    equal(bt.Parse(text, nil, { directory = folder .. "lib" }):Spawn():Tick(), "failure")
    spec.raises(function()
      bt.Load(folder .. "lib/b.json")
    end, "pick one of its trees (b, c)")
  end)
end)

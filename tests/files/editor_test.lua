local bt = require("tickwood")
local json = require("tickwood.json")
local spec = require("support.spec")
local support = require("files.support")

local test, equal, expect = spec.test, spec.equal, support.expect

local OWN_FIELDS = { input = true, output = true, disabled = true, path = true, ["$id"] = true }

-- A node as the editor saves it, from {name, child..., argument = value}.
local function saved(node)
  node = type(node) == "string" and { node } or node
  local result = { name = node[1], args = {}, children = json.array({}) }
  for key, value in pairs(node) do
    if type(key) == "string" then
      (OWN_FIELDS[key] and result or result.args)[key] = value
    elseif key > 1 then
      result.children[key - 1] = saved(value)
    end
  end
  return result
end

local function file(root, overrides)
  return json.encode({ name = "npc", root = saved(root), ["$override"] = overrides })
end

local TS = { options = { dialect = "ts" } }

-- stylua: ignore
local CASES = {
  { "Sequence does not check earlier children again", { "Sequence", "a", "b" }, { a = "SF", b = "RS" }, "a b R, b S" },
  { "disabled children are dropped", { "Selector", { "unknown", disabled = true }, "a" }, { a = "F" }, "a F" },
  { "Parallel waits for all, and succeeds", { "Parallel", "a", "b" }, { a = "F", b = "RF" }, "a b R, b S" },
  { "Race ends at the first success", { "Race", "a", "b", "c" }, { a = "F", b = "R", c = "RS" }, "a b c R, b c -b S" },
  { "IfElse fails without an else", { "IfElse", "g", "a" }, { g = "SF", a = "RS" }, "g a R, a S, g F" },
  { "Once succeeds once, whatever its child did", { "Once", "a" }, { a = "RF" }, "a R, a S, F" },
  { "AlwaysFail needs no child", { "Invert", "AlwaysFail" }, {}, "S" },
  { "AlwaysRunning starts its child again", { "AlwaysRunning", "a" }, { a = "F" }, "a R, a R" },
  { "Repeat stops at a failure", { "Repeat", "a", count = 2 }, { a = "SSF" }, "a R, a S, a F" },
  { "RepeatUntilFailure succeeds on a failure", { "RepeatUntilFailure", "a" }, { a = "SF" }, "a R, a S" },
  { "RepeatUntilSuccess gives up a tick late", { "RepeatUntilSuccess", "a", maxLoop = 2 }, { a = "F" }, "a R, a R, F" },
  { "Wait runs first, even for no time", { "Wait", time = 0 }, {}, "R, S" },
  { "WaitForCount counts ticks", { "WaitForCount", tick = 2 }, {}, "R, R, S" },
  { "Timeout fails at its deadline", { "Timeout", "a", time = 1 }, { a = "R" }, "a R, -a F" },
  { "Switch runs the first Case that holds", { "Switch", { "Case", "g", "a" }, { "Case", "h", "b" } }, { g = "F", h = "SF", a = "S", b = "RF" }, "g h b R, b F, g h F" },
  { "Watchdog cleans up when its condition fails", { "Watchdog", "g", "a", "b" }, { g = "SF", a = "R", b = "R" }, "g a R, g -a b -b F" },
  { "the children of a leaf are never reached", { "Clear", "a" }, { a = "F" }, "S" },
  { "Delay succeeds at once, and runs its child later", { "Sequence", { "Delay", "a", delay = 2 }, "b" }, { a = "R", b = "R" }, "b R, b R, a -a b R, b R" },
  { "Listen runs its child when the tree ends", { "Sequence", { "Listen", "a", event = "treeTickedSuccess" }, "b" }, { a = "S", b = "FS" }, "b F, b a S" },
}

for _, case in ipairs(CASES) do
  test(case[1], function()
    expect(file(case[2]), case[3], case[4])
  end)
end

test(
  "behavior3-ts's Selector goes on after an error status, but not after a raised error",
  function()
    expect(
      file({ "Selector", { "Sequence", "a", "b" }, "c" }),
      { a = "E", b = "S", c = "S" },
      "a c S",
      TS
    )
    local tree = bt.Parse(file({ "Selector", "a", "JustSuccess" }), {
      a = function()
        error("broken leaf")
      end,
    })
    spec.raises(tree, "broken leaf")
    spec.raises(bt.Parse(file({ "Assert", "JustFailure", message = "no way" })), "no way")
  end
)

test("a function gets its inputs, and its outputs are written whenever it ends", function()
  local function find(_, _, _, args, unused, limit)
    equal({ args, unused }, { { range = 3 } })
    return limit == 1, limit == 1 and "orc" or nil
  end
  local text = file({ "find", range = 3, input = { "", "limit" }, output = { "enemy" } })
  local agent = bt.Parse(bt.Dump(bt.Parse(text, nil, { stub = true })), { find = find }):Spawn()
  local bb = agent.blackboard
  bb.limit = 1
  equal({ agent:Tick(), bb.enemy }, { "success", "orc" })
  bb.limit = 2
  equal({ agent:Tick(), bb.enemy }, { "failure" })
end)

test("the data nodes build, search and read lists", function()
  local bb = expect(
    file({
      "Sequence",
      { "Let", value = { 1, 2 }, output = { "list" } },
      { "Calculate", value = "#list + 5", output = { "n" } },
      { "Push", input = { "list", "n" } },
      { "Includes", input = { "list", "n" } },
      { "Concat", input = { "list", "list" }, output = { "twice" } },
      { "Index", index = 2, input = { "twice" }, output = { "third" } },
      { "Cmp", ge = 7, input = { "third" } },
      { "Let", value = { hp = 1 }, output = { "npc" } },
      { "SetField", field = "hp", input = { "npc", "", "n" } },
      { "GetField", field = "hp", input = { "npc" }, output = { "hp" } },
      { "Math", op = "pow", value2 = 2, input = { "hp" }, output = { "square" } },
      { "Random", min = 4, max = 5, floor = true, output = { "roll" } },
      { "RandomIndex", input = { "list" }, output = { "any" } },
      { "NotNull", input = { "any" } },
      { "Now", output = { "now" } },
      { "Clear", output = { "n" } },
      { "IsNull", input = { "n" } },
    }),
    {},
    "S, S",
    { options = { dialect = "lua" } }
  )
  equal({ bb.twice, bb.square, bb.roll, bb.now }, { { 1, 2, 7, 1, 2, 7 }, 49, 4, 2 })
end)

test("ForEach and Filter take one item a tick", function()
  local list = { "Let", value = { 1, 5, 9 }, output = { "list" } }
  local function filter(expression)
    local check = { "Check", value = expression }
    return file({
      "Sequence",
      list,
      { "Filter", check, input = { "list" }, output = { "x", "kept" } },
    })
  end
  local bb = expect(filter("x > 1"), {}, "R, R, S")
  equal({ bb.kept, bb.x }, { { 5, 9 } })
  expect(filter("x > 9"), {}, "R, R, S")
  expect(filter("x > 9"), {}, "R, R, F", TS)
  local each = { "ForEach", { "Check", value = "x < 5" }, input = { "list" }, output = { "x" } }
  expect(file({ "Sequence", list, each }), {}, "R, F")
end)

test("Listen and WaitForEvent hear the events sent after they start", function()
  local function send(_, agent)
    agent:Send("hit", 7)
  end
  local run = { before = { send, nil, send } }
  local listen = { "Listen", "a", event = "hit", output = { "", "damage" } }
  equal(
    expect(file({ "Sequence", listen, "b" }), { a = "S", b = "R" }, "b R, b R, a b R", run).damage,
    7
  )
  expect(file({ "WaitForEvent", event = "hit" }), {}, "R, R, S", run)
end)

test("Delay gives its child the values that it cached", function()
  local delay =
    { "Delay", { "Let", input = { "x" }, output = { "seen" } }, delay = 1, cacheVars = { "x" } }
  local root = {
    "Sequence",
    { "Let", value = 1, output = { "x" } },
    delay,
    { "Let", value = 2, output = { "x" } },
    "a",
  }
  local bb = expect(file(root), { a = "R" }, "a R, a R")
  equal({ bb.seen, bb.x }, { 1, 2 })
end)

test("a subtree is found from the workspace, and takes its user's overrides", function()
  support.in_folder({
    ["npcs/main.json"] = file(
      { "Sequence", path = "shared\\rest.json" },
      { w = { args = { time = 2 } } }
    ),
    ["shared/rest.json"] = file({ "Wait", time = 9, ["$id"] = "w" }),
  }, function(folder)
    expect(bt.Dump(bt.Load(folder .. "npcs/main.json")), {}, "R, R, S")
  end)
end)

test("a check of what a stub would have set does not raise", function()
  local text = file({ "Sequence", { "GetHp", output = { "hp" } }, { "Check", value = "hp > 50" } })
  expect(text, {}, "F", { options = { stub = true } })
  spec.raises(bt.Parse(text, { GetHp = bt.Succeed() }), "hp")
end)

test("what cannot be kept is refused by name", function()
  support.refuses(
    file({ "Listen", "Clear", event = "treeInterrupted" }),
    "treeInterrupted cannot be kept"
  )
  support.refuses(
    file({ "Listen", "Clear", event = "hit", input = { "who" } }),
    "with a target cannot be kept"
  )
  support.refuses(file({ "Switch", "Clear" }), "must be a Case")
end)

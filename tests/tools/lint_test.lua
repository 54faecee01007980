local bt = require("tickwood")
local program = require("support.program")
local shell = require("tools.shell")
local spec = require("support.spec")

local test, equal = spec.test, spec.equal

local function found(tree, options)
  local lines = {}
  for index, warning in ipairs(bt.Lint(tree, options)) do
    lines[index] = warning.rule .. " " .. warning.path
  end
  return table.concat(lines, ", ")
end

local function act(name)
  return bt.Action(name, print)
end

test("a key that is nearly one that is written is a warning, with its place", function()
  local tree = bt.Sequencer("guard"):Add(bt.Set("stunned", false), act("go"):While("not stuned"))
  local warnings = bt.Lint(tree)
  equal(found(tree), "misspelt_key guard/go")
  spec.contains(warnings[1].where, "lint_test.lua:")
  spec.contains(warnings[1].message, "`stuned`", 'did you mean "stunned"?')
end)

test("the game's keys may be a list, a table or a blackboard", function()
  local tree = act("go"):When(bt.Check("maxHp > 0"))
  equal(found(tree), "")
  local board = bt.Blackboard({}, bt.Blackboard({ max_hp = 1 }))
  for _, keys in ipairs({ { "max_hp" }, { max_hp = 100 }, board }) do
    equal(found(tree, { keys = keys }), "misspelt_key go")
  end
  equal(found(tree, { keys = { "max_hp", "maxHp" } }), "")
  spec.raises(function()
    bt.Lint(tree, { keys = "hp" })
  end, "lint_test.lua:", "keys must be a table")
end)

test("names that differ on purpose are no warning", function()
  local keys = { "slot1", "pos_x", "post", "hp", "min_speed", "a", "target_pos" }
  equal(
    found(bt.Check("slot2 or pos_y or posts or mp or max_speed or b or target"), { keys = keys }),
    ""
  )
  equal(found(bt.Check("hpp or solt1"), { keys = keys }), "misspelt_key Check, misspelt_key Check")
end)

test("a key is followed out through its Scopes", function()
  local inner = act("aim"):While("foe")
  equal(found(bt.Scope({ foe = "enemy" }):Add(inner), { keys = { "enemy", "for" } }), "")
  equal(found(bt.Scope({ foe = "enmy" }):Add(inner), { keys = { "enemy" } }), "misspelt_key aim")
end)

test("clean-ups, and the trees that a Subtree lists, are linted too", function()
  local trees = { sit = act("sit"):While("not stuned") }
  trees.again = bt.Subtree("inner", "job", trees)
  local tree = bt.Subtree("use", "job", trees):OnHalt(act("rise"):When("tird"))
  local warnings = found(tree, { keys = { "stunned", "tired" } })
  spec.contains(warnings, "rise, misspelt_key use/sit")
  equal(select(2, warnings:gsub("misspelt_key", "")), 2)
end)

test("a child behind one that never lets the parent go on is never reached", function()
  for _, tree in ipairs({
    bt.Selector():Add(bt.Wait(1), act("b")),
    bt.ReactiveSelector():Add(bt.Sequencer({ bt.Do(print), bt.Idle() }), act("b")),
    bt.Selector({ fallback = false }):Add(bt.Fail(), act("b")),
    bt.Sequencer():Add(bt.Repeater():Add(act("a")), act("b"), act("c")),
    bt.Sequencer():Add(bt.Inverter():Add(bt.Succeed()), act("b")),
    bt.Sequencer():Add(bt.Action({ start = print }), act("b")),
    bt.Retry(0):Add(act("b")),
    act("b"):When("false"),
    act("b"):Chance(0),
  }) do
    equal(found(tree), "unreachable_child b")
  end
  for _, first in ipairs({
    bt.Wait(1):When("tired"),
    bt.Timeout(1):Add(bt.Idle()),
    bt.Cooldown(1):Add(bt.Succeed()),
    bt.AlwaysSucceeder():Add(act("a"):Chance(0.5)),
    bt.Parse({ tickwood = 1, root = "unknown" }, nil, { stub = true }),
  }) do
    equal(found(bt.Selector():Add(first, act("b"))), "")
  end
end)

test("what is said never to be reached is never ticked, in random trees", function()
  local core, random_tree, count = require("tickwood.core"), require("support.random_tree"), 0
  for seed = 1, 300 do
    local tree = random_tree.new(seed, { depth = 3 })
    local agent = tree:Spawn(random_tree.actor(), { parent = bt.Blackboard(random_tree.values()) })
    local dead = {}
    for _, warning in ipairs(bt.Lint(tree)) do
      local never = warning.message:find("never reached") or warning.message:find("never entered")
      dead[#dead + 1] = never and core.find(core.program(agent), warning.path) and warning.path
        or nil
    end
    count = count + #dead
    for _, frame in ipairs(dead[1] and random_tree.inputs(seed, 40) or {}) do
      random_tree.apply(frame, agent)
      agent:Tick(frame.dt)
      for _, path in ipairs(dead) do
        -- A Subtree may bring another node with that path.
        local number = core.find(core.program(agent), path)
        equal(number and core.status(agent, number) or "waiting", "waiting", "seed " .. seed)
      end
    end
  end
  assert(count > 30, count)
end)

test("a state that no transition can lead to is never entered", function()
  local function machine()
    return bt.StateMachine():State("a", bt.Wait(1)):State("b", bt.Idle()):State("c", bt.Idle())
  end
  equal(found(machine():Transition("b", "c", "x")), "unreachable_state b, unreachable_state c")
  equal(found(machine():OnFailure("a", "b"):Transition("*", "c", "x")), "unreachable_state b")
  equal(found(machine():OnSuccess("a", "b"):Transition("b", "c", "x")), "")
end)

test("a Priority or Weight must have a parent that reads it", function()
  local ranked = act("a"):Priority(1)
  equal(found(bt.Selector():Add(ranked, act("b"):Weight(2))), "unused_priority a, unused_weight b")
  equal(found(bt.RandomSelector():Add(ranked)), "unused_priority a")
  equal(found(bt.PrioritySelector():Add(bt.Retry():Priority(2):Add(ranked))), "unused_priority a")
  equal(found(bt.PrioritySelector():Add(bt.Retry():Add(ranked))), "")
  equal(found(bt.Selector():Add(ranked, bt.PrioritySelector():Add(ranked))), "")
end)

shell.test("check prints warnings, and fails on them only with --strict", function(folder)
  folder:write("tree.lua", 'return require("tickwood").Idle():Name("nap"):While("not stuned")')
  equal(select(2, folder:run("tickwood check --strict tree.lua")), "")
  local out, err = folder:run("tickwood check --keys hp,stunned tree.lua")
  spec.contains(out, "tree.lua: ok", "1 warning")
  spec.contains(err, "warning: tree.lua:1: nap: ", '"stunned"', "[misspelt_key]")
  folder:run("tickwood check --strict --keys stunned tree.lua", 1)
end)

shell.test("a property that an imported node ignores is one warning", function(folder)
  folder:write(
    "wait.b3",
    '{"root": "w", "nodes": {"w": {"name": "Wait", "properties": {"duration": 5}}}}'
  )
  local out, err = folder:run("tickwood check --strict wait.b3", 1)
  spec.contains(out, "1 warning)")
  equal(select(2, err:gsub('node "w": Wait ignores the property "duration"', "")), 1)
  spec.contains(select(2, folder:run("tickwood run wait.b3")), "duration")
end, { "json" })

-- Each tree that a program spawns is linted, with the keys that its blackboard begins with.
local WATCHER = [[
local bt, spawn = require("tickwood"), require("tickwood.run.spawn")
local real, seen = spawn.agent, {}
function spawn.agent(node, ...)
  local agent = real(node, ...)
  for _, warning in ipairs(seen[node] and {} or bt.Lint(node, { keys = agent.blackboard })) do
    print("WARNING", warning.where, warning.message)
  end
  seen[node] = seen[node] or print("LINTED") or true
  return agent
end
arg = { [0] = %q }
dofile(arg[0])
]]

test("the examples get no warning", function()
  local listing = "ls %s/examples/*.lua %s/examples/colony/main.lua 2>/dev/null; true"
  local source = program.quote(program.source)
  for path in program.shell(listing:format(source, source)):gmatch("[^\n]+") do
    local output = program.run_text(WATCHER:format(path))
    spec.contains(output, "LINTED")
    equal(output:match("WARNING[^\n]*"), nil, path)
  end
end)

shell.test("the templates and the example files get no warning", function(folder)
  for _, name in ipairs({ "patrol", "chase", "boss" }) do
    folder:run(("tickwood new %s && tickwood check --strict %s.lua"):format(name, name))
  end
  local examples = program.quote(program.source .. "/examples")
  for files in ("json/*.json love/*.json love/brain.lua c/*/*.json"):gmatch("%S+") do
    folder:run(("tickwood check --strict --stub --methods %s/%s"):format(examples, files))
  end
end, { "json" })

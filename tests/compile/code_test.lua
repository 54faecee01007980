-- What generated code covers, what it holds, and its limits.
local bt = require("tickwood")
local core = require("tickwood.core")
local fallbacks = require("tickwood.base.loader").require("tickwood.compile.fallbacks")
local spec = require("support.spec")
local support = require("compile.support")

local test = support.test

local function caller_is_code()
  return support.in_code()
end

local function yes()
  return true
end

local function no()
  return false
end

local function keep_running(actor)
  actor.in_code, actor.ticks = caller_is_code(), (actor.ticks or 0) + 1
  return bt.RUNNING
end

local function crowd(tree, options)
  local world, actors = bt.World(), { { hp = 5 }, { hp = 5 } }
  for _, actor in ipairs(actors) do
    world:Spawn(tree, actor, options)
  end
  for _ = 1, 12 do
    world:Tick(0.01)
  end
  return actors[1], world
end

local function leaf()
  return bt.Action(keep_running):While(yes)
end

local COVERED = {
  hooks = bt.Action({ start = yes, tick = keep_running, stop = yes }):While(yes),
  fields = leaf():While("actor.hp > 1 and hp == nil"):PauseWhile(no),
  ["a parallel"] = bt.Parallel():Add(leaf(), bt.Wait(9), bt.WaitFor("go")),
  ["a machine"] = bt.StateMachine()
    :State("a", leaf())
    :State("b", bt.Idle())
    :Transition("a", "b", no),
  timers = bt.Service(9, yes):Add(bt.Timeout(9):Add(bt.Cooldown(1):Add(leaf()))),
  counters = bt.Repeater():Add(bt.Retry(3):Add(bt.Limiter(3):Add(leaf():Chance(1)))),
  utility = bt.PrioritySelector({ reactive = true, stickiness = 1, min_time = 0.05 })
    :Add(bt.Idle():Priority(no), bt.Idle():Priority("actor.hp"), bt.Idle():Priority("hunger"))
    :Add(bt.Action(keep_running):Priority(9)),
  ["a random order"] = bt.RandomSequencer():Add(leaf()),
  ["a cooling branch"] = bt.ReactiveSelector():Add(bt.Cooldown(9):Add(bt.Condition(no)), leaf()),
  ["a held claim"] = bt.Hold(yes, yes):Add(leaf()),
  ["slow halts"] = bt.ReactiveSelector():Add(no, leaf():Uninterruptible():OnHalt(bt.Idle())),
}

for name, tree in pairs(COVERED) do
  test("generated code confirms a leaf under " .. name, function()
    local actor = crowd(tree)
    spec.equal({ actor.ticks, actor.in_code }, { 12, support.makes_code })
  end)
end

test("generated code calls a Method", function()
  local Guard, world = { patrol = keep_running }, bt.World()
  local tree, actor = bt.Method("patrol"):While(yes), setmetatable({}, { __index = Guard })
  world:Spawn(tree, actor)
  world:Spawn(tree, Guard)
  for _ = 1, 12 do
    world:Tick()
  end
  spec.equal(actor.in_code, support.makes_code)
end)

test("an agent without shortcuts, or with a trace, is walked", function()
  spec.equal(crowd(leaf(), { shortcuts = false }).in_code, false)
  local actor, world = crowd(leaf())
  world:Agents()[1]:Trace(true)
  world:Tick()
  spec.equal(actor.in_code, false)
end)

test("no name or string of the user's is in the source", function()
  bt.Functions({ secret_function = no })
  local test_source = [[actor.secret_field ~= "secret\"]]
    .. [[ end error() --" or secret_function(secret_key)]]
  spec.equal(crowd(leaf():Name("secret_name"):While(test_source)).in_code, support.makes_code)
  for _, source in ipairs(support.sources) do
    assert(not source:find("secret"), source)
  end
end)

test("a tree past Lua's limits on upvalues, locals and nesting is called in order", function()
  for _, count in ipairs({ 70, 240, 700 }) do
    local tree, called = bt.ReactiveSequencer(), 0
    for number = 1, count do
      tree:Add(number % 2 == 0 and bt.Check("actor.hp + actor.hp > " .. -number) or bt.Do(function()
        assert(called % (count / 2) == (number - 1) / 2)
        called = called + 1
      end))
    end
    local actor = crowd(tree:Add(keep_running))
    spec.equal({ called, actor.in_code }, { 12 * count, support.makes_code and count < 700 })
  end
end)

test("an error has the user's line, and the walk's traceback", function()
  local function fail_late(actor)
    return keep_running(actor) and actor.ticks == 13 and actor.missing.field or bt.RUNNING
  end
  local tree, messages = bt.Action("late", fail_late):While(yes), {}
  for index, shortcuts in ipairs({ false, true }) do
    local actor, world = crowd(tree, { shortcuts = shortcuts })
    messages[index] = select(2, pcall(world.Tick, world))
    spec.equal(actor.in_code, shortcuts and support.makes_code)
  end
  spec.contains(messages[1], "code_test.lua:")
  spec.equal(messages[2], messages[1])
end)

test("an error in a function that a leaf ends by calling reads as the walk's", function()
  local function round(actor)
    return math.floor(actor.hp)
  end
  local tree, messages = leaf():While(round), {}
  for index, shortcuts in ipairs({ false, true }) do
    local actor, world = crowd(tree, { shortcuts = shortcuts })
    actor.hp = nil
    messages[index] = select(2, pcall(world.Tick, world))
  end
  spec.contains(messages[1], "bad argument")
  spec.equal(messages[2], messages[1])
end)

test("wide trees are compiled, though they have more ways than can be numbered", function()
  local guarded, tested, together = bt.ReactiveSelector(), bt.ReactiveSelector(), bt.Parallel()
  for _ = 1, 30 do
    guarded:Add(bt.Action({ start = no, tick = keep_running, stop = no }):While(no))
    tested:Add(bt.ReactiveSequencer():Add(bt.Condition(no), bt.Condition(yes), leaf()))
    together:Add(leaf())
  end
  for _, tree in ipairs({ guarded:Add(leaf()), tested:Add(leaf()), together }) do
    spec.equal(crowd(tree).in_code, support.makes_code)
  end
end)

test("a quick load that moves agents leaves none of them in generated code", function()
  local tree = bt.ReactiveSelector():Add(bt.Idle():Name("nap"):While("tired"), leaf():Name("work"))
  local world, agents = bt.World(), {}
  local function spawn(number)
    agents[number] = world:Spawn(tree, {}, { name = "n" .. number })
  end
  local function frames()
    for _ = 1, 12 do
      world:Tick()
    end
  end
  for number = 1, 20 do
    spawn(number)
  end
  local save = world:Save()
  agents[1]:Destroy()
  spawn(1)
  frames()
  world:Restore(save, nil, { spawn = error })
  agents[1].blackboard.tired = true
  frames()
  local other = bt.ReactiveSelector():Add(no, function(_, bb)
    return bb and bt.RUNNING
  end)
  for number = 2, 20 do
    agents[number]:Reload(other)
  end
  frames()
  agents[1].blackboard.tired = false
  frames()
  spec.equal(agents[1]:Running(), { "work" })
  world:Destroy()
end)

test(
  "code is made for a tree that is ticked often, and not for many that are ticked little",
  function()
    core.compiling("when hot")
    local hot = leaf():Spawn({})
    for _ = 1, 100 do
      crowd(leaf())
    end
    core.compiling("at once")
    spec.equal(support.sources, {})
    for _ = 1, 20000 do
      hot:Tick()
    end
    spec.equal(hot.actor.in_code, support.makes_code)
  end
)

test("a wide tree is planned over several frames, and has its code in the end", function()
  core.compiling("when hot")
  local tree, world, actors = bt.ReactiveSelector(), bt.World(), {}
  for number = 1, 24 do
    local action = bt.Action({ start = no, tick = keep_running, stop = no })
    tree:Add(action:While(function(actor)
      return actor.choice == number
    end))
  end
  for number = 1, 240 do
    actors[number] = { choice = number % 24 + 1 }
    world:Spawn(tree, actors[number])
  end
  core.compiling("at once")
  for _ = 1, 300 do
    world:Tick()
  end
  for _, actor in ipairs(actors) do
    spec.equal(actor.in_code, support.makes_code)
  end
end)

test("a world's lists keep no actor of a destroyed agent alive", function()
  local kept = setmetatable({}, { __mode = "v" })
  local world
  kept[1], world = crowd(leaf():While("actor.hp > 1 and actor.hp < 9"))
  world:Agents()[1]:Destroy()
  for _ = 1, 3 do
    collectgarbage()
  end
  spec.equal({ kept[1], world:Count() }, { nil, 1 })
end)

test("the fallbacks name each node that the engine keeps, and why", function()
  local function with_board(_, bb)
    return bb.ready
  end
  local tree = bt.Sequencer("root")
    :Add(leaf():Name("plain"), bt.Set("a", 1):Name("write"), bt.Wait({ 1, 2 }):Name("pause"))
    :Add(bt.Scope({}):Name("scope"):Add(bt.Condition("inner", with_board)))
    :Add(bt.Check("log(actor.hp) > 1"):Name("sum"))
    :Add(bt.Repeater(3):Name("guarded"):Add(yes):While("log(actor.hp) > 1"))
    :Add(bt.Scope({}):Name("own"):Add(bt.Action("hooked", { start = with_board, tick = yes })))
  local found, count = fallbacks(tree)
  local lines = {}
  for index, fallback in ipairs(found) do
    lines[index] = ("%s %s: %s"):format(fallback.path, tostring(fallback.wholly), fallback.reason)
  end
  spec.equal(count, 11)
  spec.equal(lines, {
    "root/write true: a write may wake agents and call watchers",
    "root/pause false: the engine works out its number when it starts",
    "root/scope/inner true: a function takes a Scope's blackboard",
    "root/sum true: `log(actor.hp) > 1`: this Lua's `log` is not quite the engine's",
    "root/guarded true: `log(actor.hp) > 1`: this Lua's `log` is not quite the engine's",
    "root/own/hooked false: a function takes a Scope's blackboard",
  })
end)

test("a score that is NaN gets the walk's message, whatever its sign", function()
  local function score(actor)
    return actor.hp
  end
  local tree = bt.PrioritySelector({ reactive = true }):Add(leaf():Priority(score), bt.Idle())
  for _, nan in ipairs({ 0 / 0, -(0 / 0) }) do
    for _, shortcuts in ipairs({ false, true }) do
      local actor, world = crowd(tree, { shortcuts = shortcuts })
      actor.hp = nan
      spec.contains(select(2, pcall(world.Tick, world)), "priority, not nan")
    end
  end
end)

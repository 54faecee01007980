local bt = require("tickwood")
local core = require("tickwood.core")
local helpers = require("save.helpers")
local spec = require("support.spec")

local test, equal = spec.test, spec.equal
local task, mark, expect, started = helpers.task, helpers.mark, helpers.expect, helpers.started

-- The log of a reload from `old` to `new` and one more tick.
local function across(old, new)
  local agent = started(old)
  agent:Reload(new)
  agent:Tick()
  return helpers.drain(agent), agent
end

test("a running action goes on with the new functions and its state", function()
  local seen
  local function tick(_, _, _, state)
    seen = state
    return true
  end
  local agent = started(bt.Sequencer("day", { mark("wake"), task("walk", 1) }))
  agent:Reload(
    bt.Sequencer("day", { mark("yawn"), mark("wake"), task("walk", 2, { tick = tick }) })
  )
  equal(agent:Status("walk"), "running")
  equal(agent:Tick(), "success")
  equal(seen, "walk1 state")
  expect(agent, "stop walk2 success")
  equal(agent:Time(), 2)
end)

test("a node that is gone is halted with the old functions", function()
  equal(
    across(bt.Sequencer({ task("walk", 1) }), bt.Sequencer({ task("run", 2) })),
    "stop walk1 halted, start run2, tick run2"
  )
end)

test("a sequencer whose running child is gone goes on with what follows", function()
  local old = bt.Sequencer({ mark("a"), task("b"), mark("c") })
  equal(across(old, bt.Sequencer({ mark("a"), mark("c") })), "stop b halted, c")
  equal(across(old, bt.Sequencer({ mark("a"), mark("x"), mark("c") })), "stop b halted, x, c")
  equal(across(old, bt.Sequencer({ mark("a") })), "stop b halted, a")
end)

test("a named action goes on inside any new unnamed branch", function()
  local wrappers = {
    bt.Timeout(5),
    bt.Delay(5),
    bt.Cooldown(5),
    bt.Repeater(2),
    bt.Retry(),
    bt.Inverter(),
    bt.Scope({}),
    bt.Parallel(),
    bt.Sequencer({ mark("skipped") }),
    bt.Selector({ mark("skipped") }),
    bt.RandomSelector({ mark("skipped") }),
    bt.OnOffSelector({ mark("skipped") }),
    bt.ReactiveSelector({ bt.Fail() }),
  }
  for _, wrapper in ipairs(wrappers) do
    local plain = bt.Sequencer("day", { mark("wake"), task("walk", 1) })
    wrapper:Add(task("walk", 2))
    local log, agent = across(plain, bt.Sequencer("day", { mark("wake"), wrapper }))
    equal(log, "tick walk2", wrapper.kind)
    agent:Reload(plain)
    agent:Tick()
    agent:Halt()
    expect(agent, "tick walk1, stop walk1 halted")
  end
end)

test("a new timeout above a running action counts from the next tick", function()
  local _, agent = across(task("walk"), bt.Timeout(2):Add(task("walk")))
  equal({ agent:Tick(), agent:Tick() }, { "running", "failure" })
end)

test("unnamed nodes are found by kind and position", function()
  local agent = started(bt.Sequencer({ bt.Wait(0), bt.Wait(2) }))
  agent:Reload(bt.Sequencer({ bt.Succeed(), bt.Wait(50), bt.Wait(50) }))
  equal({ agent:Tick(), agent:Tick() }, { "running", "success" })
end)

test("an unnamed branch is found by the names in it, wherever it has moved", function()
  local function branch(name)
    return bt.Cooldown(10):Add(mark(name))
  end
  local old = bt.Selector({ branch("a"), branch("b") })
  equal(across(old, bt.Selector({ branch("c"):When("false"), branch("a"), branch("b") })), "b")
end)

test("naming a node, or renaming the root, disturbs nothing", function()
  local function day(title, branch, version)
    return bt.Sequencer(title, { mark("wake"), bt.Selector(branch, { task("walk", version) }) })
  end
  equal(across(day("v1", "go", 1), day("v2", "go", 2)), "tick walk2")
  equal(across(day(nil, nil, 1), day("day", "go", 2)), "tick walk2")
  equal(across(day("day", "go", 1), day("day", nil, 2)), "tick walk2")
  equal(
    across(day("day", "go", 1), day("day", "flee", 2)),
    "stop walk1 halted, start walk2, tick walk2"
  )
end)

test("a node whose kind has changed is another node", function()
  equal(across(task("walk"), mark("walk")), "stop walk halted, walk")
end)

test("an action that gains a start or loses its stop starts afresh", function()
  equal(across(task("a", 1, { start = false }), task("a", 2)), "stop a1 halted, start a2, tick a2")
  equal(across(task("a", 1), task("a", 2, { stop = false })), "stop a1 halted, start a2, tick a2")
end)

test("a coroutine goes on only with the same function", function()
  local function body(version)
    return function(log)
      bt.Defer(function()
        log[#log + 1] = "close " .. version
      end)
      for step = 1, 3 do
        log[#log + 1] = version .. step
        bt.Yield()
      end
    end
  end
  local same = body("a")
  equal(across(bt.Coroutine("c", same), bt.Sequencer({ bt.Coroutine("c", same) })), "a2")
  equal(across(bt.Coroutine("c", same), bt.Coroutine("c", body("b"))), "close a, b1")
end)

test("limits, marks, held draws and a machine's state outlast a reload", function()
  local function limited()
    return bt.Selector({ bt.Limiter(1):Add(mark("once")), mark("then") })
  end
  equal(across(limited(), limited()), "then")
  equal(
    across(bt.OnOffSelector({ mark("a"), mark("b") }), bt.OnOffSelector({ mark("a"), mark("c") })),
    "c"
  )
  equal(across(mark("lucky"):Chance(1, 10), mark("lucky"):Chance(0, 10)), "lucky")
  local old = bt.StateMachine():State("a", mark("a")):State("b", mark("b")):OnSuccess("a", "b")
  local new = bt.StateMachine():State("z", mark("z")):State("a", mark("a")):State("b", mark("b"))
  equal(across(old, new), "b")
end)

test("a parallel remembers who has finished, and takes in a new child", function()
  local old = bt.Parallel({ mark("done"), task("slow") })
  equal(across(old, bt.Parallel({ mark("new"), task("slow"), mark("done") })), "new, tick slow")
  local _, agent = across(old, bt.Parallel({ mark("done") }))
  equal(agent:Status(), "success")
end)

test("a new child of a ranked composite joins the run unless its weight may be 0", function()
  local old = bt.RandomSequencer({ task("a") })
  local new = bt.RandomSequencer({ mark("never"):Weight(0), mark("late"), task("a") })
  local _, agent = across(old, new)
  agent.blackboard.a = true
  equal(agent:Tick(), "success")
  expect(agent, "tick a, stop a success, late")
  equal(
    across(
      bt.PrioritySelector({ task("a"):Priority(5), mark("b"):Priority(1) }),
      bt.PrioritySelector({ mark("b"):Priority(1), mark("c"):Priority(2) })
    ),
    "stop a halted, c"
  )
end)

test("of two running actions that now exclude each other, the first goes on", function()
  equal(
    across(bt.Parallel({ task("a"), task("b") }), bt.Sequencer({ task("a"), task("b") })),
    "stop b halted, tick a"
  )
end)

test("the blackboard keeps every value and watcher as keys come and go", function()
  local item, heard = {}, {}
  local agent = started(bt.Check("a and b"), { blackboard = { a = 1, b = "two", c = item } })
  local bb = agent.blackboard
  bb:Watch("a", function(now)
    heard[#heard + 1] = now
  end)
  local wide = bt.Sequencer()
  for index = 1, 40 do
    wide:Add(bt.Set("key" .. index, index)):Add(bt.Check("c"))
  end
  for round, tree in ipairs({ wide, bt.Succeed(), wide, bt.Check("a == 4 and c") }) do
    agent:Reload(tree)
    collectgarbage()
    bb.a = round
    equal(agent:Tick(), "success")
    equal({ bb.b, bb.key40, #bb:Keys() }, { "two", 40, 43 })
    assert(rawequal(bb.c, item) and rawequal(agent.blackboard, bb))
  end
  equal(heard, { 2, 3, 4 })
  agent:Reload(wide)
  agent:Destroy()
  equal(bb.key7, 7)
end)

test("a key that only the new tree reads wakes the agent", function()
  for _, option in ipairs({ "parent", "blackboard" }) do
    local world, squad = bt.World(), bt.Blackboard()
    local agent = world:Spawn(bt.Wait(100), {}, { [option] = squad })
    world:Tick()
    agent:Reload(bt.ReactiveSelector({ mark("flee"):When("alarm"), bt.Wait(100) }))
    world:Tick()
    squad.alarm = true
    world:Tick()
    expect(agent, "flee")
    equal(agent:Time(), 3)
  end
end)

test("a scope keeps its values and watchers, and follows its new mapping", function()
  local inner
  local function scoped(mapping)
    return bt.Scope(mapping):Name("s"):Add(bt.Do("look", function(_, bb)
      inner = bb
    end))
  end
  local agent = started(scoped({ target = "x" }), { blackboard = { x = 1, y = 2 } })
  local first, heard = inner, nil
  inner.private = { "kept" }
  inner:Watch("target", function(now)
    heard = now
  end)
  agent:Reload(bt.Scope({ y = "y" }):Add(scoped({ target = "y" })))
  collectgarbage()
  agent:Tick()
  assert(rawequal(inner, first))
  equal({ inner.private, inner.target, heard }, { { "kept" }, 2, 2 })
end)

test("a table that is written through a scope which is gone stays on the agent's board", function()
  local kept = {}
  local agent = started(bt.Scope({ path = "route" }):Add(bt.Do(function(_, bb)
    kept.bb, bb.path = bb, false
  end)))
  agent:Reload(bt.Idle())
  kept.bb.path = { "north" }
  rawset(kept, "bb", nil)
  for _ = 1, 4 do
    collectgarbage()
  end
  equal(agent.blackboard.route, { "north" })
end)

test("reloading to and fro leaves nothing behind", function()
  local trees = { bt.Scope({}):Add(bt.Set("x", {})), bt.Sequencer({ bt.Set("y", {}), task("a") }) }
  local agent = started(trees[1])
  local function churn()
    for round = 1, 200 do
      agent:Reload(trees[round % 2 + 1])
      agent:Tick()
    end
    for _ = 1, 4 do
      collectgarbage()
    end
    return bt.Memory()
  end
  local before = churn()
  equal(churn(), before)
end)

test("a leaf may reload its own agent and collect garbage", function()
  local leaf = task("a", 1, {
    tick = function(log)
      bt.Self():Reload(bt.Sequencer({ task("kept", 2), task("b") }))
      collectgarbage()
      collectgarbage()
      log[#log + 1] = "asked"
      return bt.RUNNING
    end,
    stop = function(log, bb, outcome)
      collectgarbage()
      log[#log + 1] = ("stop a %s %s"):format(outcome, bb.item[1])
    end,
  })
  local agent = bt.Parallel({ task("kept", 1), leaf, mark("later") })
    :Spawn({}, { blackboard = { item = { "readable" } } })
  equal(agent:Tick(), "waiting")
  expect(agent, "start kept1, tick kept1, start a1, asked, stop a halted readable")
  collectgarbage()
  agent:Tick()
  agent:Halt()
  expect(agent, "tick kept2, stop kept2 halted")
end)

test("a leaf that reloads and finishes keeps its outcome", function()
  local function tree(version)
    local ask = bt.Do("ask", function()
      bt.Self():Reload(tree(2))
    end)
    return bt.Sequencer({ ask, mark("next" .. version) })
  end
  local agent = tree(1):Spawn({})
  equal({ agent:Tick(), agent:Status("ask") }, { "waiting", "success" })
  equal(agent:Tick(), "success")
  expect(agent, "next2")
end)

test("a branch that reloads while it is only probing pre-empts nothing", function()
  local function tree(version)
    local poll = bt.Do("poll", function(log)
      if log.edited then
        log.edited = nil
        bt.Self():Reload(tree(2))
      end
    end)
    return bt.ReactiveSelector({ bt.Sequencer({ poll, bt.Fail() }), task("a", version) })
  end
  local agent = started(tree(1))
  agent.actor.edited = true
  equal({ agent:Tick(), agent:Tick() }, { "waiting", "running" })
  expect(agent, "tick a2")
end)

test("a stop hook may halt, reload or destroy the agent that is being reloaded", function()
  local function run(request)
    local function stop()
      request(bt.Self())
      collectgarbage()
    end
    local gone = task("gone", 1, { stop = stop })
    local agent = started(bt.Parallel({ gone, bt.Inverter():Add(task("kept", 1)) }))
    local log = agent.actor
    agent:Reload(task("kept", 2))
    collectgarbage()
    pcall(agent.Tick, agent)
    return table.concat(log, ", ")
  end
  equal(run(core.Agent.Halt), "stop kept1 halted, start kept2, tick kept2")
  equal(run(core.Agent.Destroy), "stop kept1 halted")
  local function reload_again(agent)
    agent:Reload(task("kept", 3))
  end
  equal(run(reload_again), "tick kept3")
end)

test("an error in a stop is reported, and the reload stands", function()
  local faulty = task("a", 1, {
    stop = function()
      error("stuck")
    end,
  })
  local agent = started(faulty)
  spec.raises(function()
    agent:Reload(mark("b"))
  end, "stuck")
  equal(agent:Tick(), "success")

  local heard = {}
  local world = bt.World({
    on_error = function(_, message)
      heard[#heard + 1] = message:match("stuck")
    end,
  })
  world:Spawn(faulty, {})
  world:Spawn(faulty, {})
  world:Tick()
  equal(world:Reload(faulty, mark("b")), 2)
  equal(heard, { "stuck", "stuck" })
end)

test("a broken tree is refused, and the old one runs on", function()
  local agent = started(task("a"))
  spec.raises(function()
    agent:Reload(bt.Inverter())
  end, "reload_test.lua", "has no child")
  spec.raises(function()
    agent:Reload("guard")
  end, "reload_test.lua", "Reload")
  agent:Tick()
  expect(agent, "tick a")
end)

test("a world reloads the agents of one node, as it was at any time", function()
  local world, tree = bt.World(), bt.Sequencer({ task("a") })
  local early, other = world:Spawn(tree, {}), world:Spawn(task("other"), {})
  tree:Add(mark("b"))
  local late = world:Spawn(tree, {})
  world:Tick()
  tree:Add(mark("c"))
  equal(world:Reload(tree, tree), 2)
  world.blackboard.a = true
  world:Tick()
  expect(early, "start a, tick a, tick a, stop a success, b, c")
  expect(late, "start a, tick a, tick a, stop a success, b, c")
  expect(other, "start other, tick other, tick other")
  equal(world:Reload(bt.Idle(), tree), 0)
end)

test("a leaf may reload its whole world", function()
  local world, old = bt.World(), nil
  old = bt.Do(function(log)
    log[#log + 1] = "old"
    if log.asks then
      world:Reload(old, mark("new"))
      collectgarbage()
    end
  end)
  local agents = { world:Spawn(old, {}), world:Spawn(old, { asks = true }), world:Spawn(old, {}) }
  world:Tick()
  collectgarbage()
  world:Tick()
  expect(agents[1], "old, new")
  expect(agents[2], "old, new")
  expect(agents[3], "new, new")
end)

test("a trace starts again for the new tree", function()
  local agent = started(bt.Idle())
  core.trace(agent, {})
  agent:Tick()
  agent:Reload(bt.Sequencer({ mark("a"), mark("b"), mark("c") }))
  equal((core.records(agent)), {})
  agent:Tick()
  equal((core.profile(agent, 4)), 1)
end)

test("a called node takes in a later Add without halting", function()
  local log, tree = {}, bt.Parallel({ task("a") })
  tree(log)
  tree:Add(mark("b"))
  tree(log)
  equal(log, { "start a", "tick a", "tick a", "b" })
end)

local bt = require("tickwood")
local helpers = require("binding.helpers")
local spec = require("support.spec")

local test, equal, raises = spec.test, spec.equal, spec.raises

for _, method in ipairs({ "Halt", "Reset", "Destroy" }) do
  for _, route in ipairs({ "alone", "in_a_world" }) do
    test(("a_leaf_may_%s_its_own_agent_%s_and_collect"):format(method:lower(), route), function()
      local log, world = {}, bt.World()
      local tree = bt.Parallel():Add(
        bt.Action({
          stop = function(actor, bb, outcome)
            helpers.collect()
            log[#log + 1] = { actor[1], bb.item[1], bt.Self().blackboard.item[1], outcome }
          end,
        }),
        bt.Do(function()
          bt.Self()[method](bt.Self())
          helpers.collect()
        end),
        helpers.logged(log, "never")
      )
      local options = { blackboard = { item = { "item" } } }
      if route == "alone" then
        equal(tree:Spawn({ "actor" }, options):Tick(), "waiting")
      else
        world:Spawn(tree, { "actor" }, options)
        options.blackboard = nil
        world:Tick()
        equal(world:Count(), method == "Destroy" and 0 or 1)
      end
      equal(log, { { "actor", "item", "item", "halted" } })
    end)
  end
end

test("a_leaf_may_tick_another_agent_and_self_follows", function()
  local seen = {}
  local note = bt.Do(function(actor)
    seen[#seen + 1] = actor .. " " .. bt.Self().name
  end)
  local inner = note:Spawn("b", { name = "inner" })
  local nested = bt.Do(function()
    inner:Tick()
  end)
  bt.Sequencer():Add(note, nested, note):Spawn("a", { name = "outer" }):Tick()
  equal(seen, { "a outer", "b inner", "a outer" })
  equal(bt.Self(), nil)
end)

test("ticking_what_is_busy_is_an_error_that_the_leaf_can_catch", function()
  local world, refused = bt.World(), {}
  local agent = world:Spawn(bt.Do(function()
    refused[1] = not pcall(bt.Self().Tick, bt.Self())
    refused[2] = not pcall(world.Tick, world)
    refused[3] = not pcall(world.Destroy, world)
  end))
  world:Tick()
  equal({ agent:Status(), refused }, { "success", { true, true, true } })
end)

test("agents_of_many_trees_keep_their_own_actors_and_functions", function()
  local world, seen, expected = bt.World(), {}, {}
  for i = 1, 30 do
    local tree = bt.Sequencer()
    for j = 1, i do
      expected[#expected + 1] = i * 10100 + j
      tree:Add(function(actor)
        seen[#seen + 1] = actor * 10000 + i * 100 + j
        return true
      end)
    end
    world:Spawn(tree, i)
  end
  world:Tick()
  equal(seen, expected)
end)

test("a_leaf_may_spawn_and_destroy_in_its_world", function()
  local world, log, victim = bt.World(), {}, nil
  world:Spawn(bt.Limiter(1):Add(bt.Do(function()
    victim:Destroy()
    victim = nil
    helpers.collect()
    for _ = 1, 100 do
      world:Spawn(bt.Idle())
    end
    world:Spawn(helpers.logged(log, "new"))
  end)))
  victim = world:Spawn(helpers.logged(log, "victim"))
  world:Tick()
  equal({ log, #world:Agents() }, { {}, 102 })
  world:Tick()
  equal(log, { "start new" })
end)

test("an_agent_may_be_ticked_from_any_coroutine", function()
  local agent = bt.Coroutine(function(_, bb)
    for step = 1, 3 do
      bb.step = { step }
      bt.Yield()
    end
  end):Spawn()
  for step = 1, 3 do
    helpers.apart(function()
      agent:Tick()
    end)
    helpers.collect()
    equal(agent.blackboard.step, { step })
  end
  equal(agent:Tick(), "success")
end)

test("a_plain_leaf_cannot_yield_the_coroutine_that_ticks_it", function()
  local log = {}
  local agent = helpers.logged(log, "leaf", coroutine.yield):Spawn()
  raises(
    coroutine.wrap(function()
      agent:Tick()
    end),
    "leaf",
    "yield"
  )
  equal(log, { "start leaf", "error leaf" })
end)

test("sleep_is_refused_wherever_it_cannot_suspend_the_leaf", function()
  local function refused(node, ...)
    local agent = node:Name("sleeper"):Spawn()
    raises(function()
      agent:Tick()
    end, "sleeper", "bt.Sleep", ...)
  end
  local function sleep()
    bt.Sleep(1)
  end
  raises(sleep, "Coroutine")
  refused(bt.Do(sleep), "Coroutine")
  refused(bt.Coroutine(function()
    coroutine.wrap(sleep)()
  end))
  refused(bt.Coroutine(function()
    table.sort({ 1, 2 }, sleep)
  end))
  refused(bt.Coroutine(function(_, bb)
    bb:Watch("x", sleep)
    bb.x = 1
  end))
  refused(bt.Coroutine(function()
    bt.Do(sleep):Spawn():Tick()
  end))
end)

local test_if_possible = spec.only_if(require("support.lua").yields_through_pcall, "Lua 5.1")

test_if_possible("a_coroutine_may_yield_through_pcall", function()
  local got = {}
  local agent = bt.Coroutine(function()
    got[1] = select(2, pcall(bt.Yield))
    got[2] = select(2, pcall(bt.Await, "event"))
  end):Spawn()
  agent:Tick()
  agent:Tick(0.5)
  agent:Send("event", "payload")
  equal({ agent:Tick(), got }, { "success", { 0.5, "payload" } })
end)

test("deferred_functions_run_last_first_however_the_run_ends", function()
  for _, ending in ipairs({ "return", "error", "halt" }) do
    local log = {}
    local agent = bt.Coroutine(function()
      for i = 1, 3 do
        bt.Defer(function()
          log[#log + 1] = i
          assert(i ~= 2)
        end)
      end
      bt.Yield()
      assert(ending == "return")
    end):Spawn(nil, { on_error = type })
    agent:Tick()
    agent[ending == "halt" and "Halt" or "Tick"](agent)
    equal(log, { 3, 2, 1 }, ending)
  end
end)

if _VERSION == "Lua 5.4" then
  test("close_variables_run_on_a_halt_and_on_an_error", function()
    local log = {}
    local body = assert(load([[
      local bt, log = ...
      return function()
        local _ <close> = setmetatable({}, { __close = function() log[#log + 1] = "closed" end })
        bt.Yield()
        error("boom")
      end]]))(bt, log)
    local agent = bt.Coroutine(body):Spawn(nil, { on_error = type })
    agent:Tick()
    agent:Halt()
    agent:Tick()
    equal({ agent:Tick(), log }, { "error", { "closed", "closed" } })
    assert(load("local _ <close> = ..."))(agent)
    equal(tostring(agent), "Agent (destroyed)")
  end)
end

test("a_coroutine_resumed_from_outside_is_an_error", function()
  local thread
  local agent = bt.Coroutine("co", function()
    thread = coroutine.running()
    bt.Yield()
  end):Spawn()
  agent:Tick()
  coroutine.resume(thread)
  raises(function()
    agent:Tick()
  end, "co", "from outside")
  equal(agent:Tick(), "running")
end)

test("nested_custom_nodes_each_see_their_own_state", function()
  local Count = bt.Define("Count", {
    start = function(node)
      node.state = { node.args[1] }
    end,
    tick = function(node, log)
      local status = node:Count() == 0 or node:Tick(1)
      helpers.collect()
      node.memory = (node.memory or 0) + 1
      log[#log + 1] = node.state[1] .. node.memory
      return status
    end,
  })
  local log = {}
  local agent = Count("a"):Add(Count("b"):Add(Count("c"))):Spawn(log)
  equal({ agent:Tick(), agent:Tick() }, { "success", "success" })
  equal(log, { "c1", "b1", "a1", "c2", "b2", "a2" })
end)

test("a_custom_nodes_handle_is_refused_outside_its_hooks", function()
  local kept
  local Keep = bt.Define("Keep", {
    tick = function(node)
      kept = node
      return node:Tick(1)
    end,
  })
  local function misuse()
    kept:Tick(1)
  end
  local agent = Keep():Add(bt.Do("child", misuse)):Spawn()
  raises(function()
    agent:Tick()
  end, "child", "its own hooks")
  raises(misuse, "its own hooks")
end)

test("a_custom_node_may_pass_up_the_status_of_a_halted_tick", function()
  local Pass = bt.Define("Pass", {
    tick = function(node)
      return node:Tick(1)
    end,
  })
  local halt = bt.Do(function()
    bt.Self():Halt()
  end)
  equal(Pass():Add(Pass():Add(halt)):Spawn():Tick(), "waiting")
end)

test("a_watcher_may_cancel_write_and_destroy", function()
  local agent, heard = bt.Set("x", 1):Spawn(), {}
  local board, cancel_first, cancel_second = agent.blackboard, nil, nil
  cancel_first = board:Watch("x", function()
    cancel_first()
    cancel_second()
    cancel_first, cancel_second = nil, nil
    helpers.collect()
    board.y = {}
  end)
  cancel_second = board:Watch("x", error)
  board:Watch("y", function(now, before)
    heard = { now, before }
    agent:Destroy()
  end)
  equal({ agent:Tick(), heard }, { "waiting", { {} } })
  board.y = 2
  equal(heard, { {} })
end)

test("long_runs_of_one_tree_may_alternate_in_a_world", function()
  local world, seen, expected, trees = bt.World(), {}, {}, {}
  for kind = 1, 3 do
    trees[kind] = bt.Sequencer()
    for leaf = 1, kind == 3 and 300 or kind do
      trees[kind]:Add(bt.Condition(function(actor)
        seen[actor] = (seen[actor] or 0) + kind * leaf
        return true
      end))
    end
  end
  for actor = 1, 1200 do
    local kind = math.floor(actor / 150) % 3 + 1
    expected[actor] = ({ 1, 6, 135450 })[kind]
    world:Spawn(trees[kind], actor)
  end
  world:Tick()
  equal(seen, expected)
end)

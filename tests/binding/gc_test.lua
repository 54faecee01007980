local bt = require("tickwood")
local helpers = require("binding.helpers")
local spec = require("support.spec")

local test, equal = spec.test, spec.equal
local apart, collect, weak = helpers.apart, helpers.collect, helpers.weak

-- A compiled trace keeps the closures that it has seen alive.
if rawget(_G, "jit") then
  rawget(_G, "jit").off()
end

test("an_agent_keeps_its_tree_actor_and_boards", function()
  local agent = apart(function()
    local parent = bt.Blackboard({ far = { 3 } })
    return bt.Do(function(actor, bb)
      bb.sum = actor[1] + bb.near[1] + bb.far[1]
    end):Spawn({ 1 }, { blackboard = { near = { 2 } }, parent = parent })
  end)
  collect()
  equal(agent:Tick(), "success")
  equal(agent.blackboard.sum, 6)
end)

test("an_agent_captured_by_all_that_it_holds_is_collected", function()
  collect()
  local seen, before = weak(), bt.Memory()
  apart(function()
    local agent
    local function capture()
      return agent
    end
    local body = bt.Coroutine(function()
      bt.Defer(capture)
      bt.Sleep(100)
    end)
    local tree = bt.Parallel():Add(
      bt.Scope({}):Add(bt.Set("held", capture)),
      bt.Action({ start = capture }),
      bt.WaitFor("seen", "payload"),
      body
    )
    agent = tree:Spawn({ capture }, { on_error = capture })
    agent.blackboard.me = agent
    agent.blackboard:Watch("x", capture)
    agent:Send("seen", capture)
    agent:Tick()
    agent:Send("pending", agent)
    seen.agent, seen.capture = agent, capture
  end)
  collect()
  equal(next(seen), nil)
  equal(bt.Memory(), before)
end)

test("a_collected_agent_runs_no_hook", function()
  local log = {}
  apart(function()
    helpers.logged(log, "a"):Spawn():Tick()
    local world = bt.World()
    world:Spawn(helpers.logged(log, "b"))
    world:Tick()
  end)
  collect()
  equal(log, { "start a", "start b" })
end)

test("a_value_lives_until_its_last_key_is_overwritten", function()
  local board, seen = bt.Blackboard(), weak()
  apart(function()
    seen.value = { "kept" }
    board.a, board.b = seen.value, seen.value
  end)
  board.a = 1
  collect()
  equal(board.b, { "kept" })
  board.b = nil
  collect()
  equal(seen.value, nil)
end)

test("a_value_that_the_engine_copies_outlives_its_source", function()
  local parent = bt.Blackboard()
  local world = bt.World({ blackboard = parent })
  local tree = bt.Sequencer()
    :Add(bt.Compute("plain", "source"), bt.Received("gift", "gift"))
    :Add(bt.Scope({ inner = "mapped" }):Add(bt.Compute("inner", "source or 1")))
  local agent = world:Spawn(tree)
  apart(function()
    parent.source = { "source" }
    agent:Send("gift", { "gift" })
  end)
  collect()
  world:Tick()
  agent:Pause()
  parent.source = nil
  collect()
  local board = agent.blackboard
  equal({ board.plain, board.mapped, board.gift }, { { "source" }, { "source" }, { "gift" } })
end)

test("state_and_payloads_are_let_go_when_they_are_done_with", function()
  local seen = weak()
  local agent = bt.Action({
    start = function()
      local state = { 0 }
      seen.state = state
      return state
    end,
    tick = function(_, _, _, state)
      collect()
      state[1] = state[1] + 1
      return state[1] == 2 or bt.RUNNING
    end,
  }):Spawn()
  apart(function()
    local payload = {}
    seen.payload = payload
    agent:Send("event", payload)
    equal({ agent:Tick(), agent:Tick() }, { "running", "success" })
  end)
  collect()
  equal(next(seen), nil)
  equal(agent:Status(), "success")
end)

test("destroy_lets_go_of_the_actor_while_the_handle_is_kept", function()
  local seen, world = weak(), bt.World()
  local agent = apart(function()
    local actor, item = {}, {}
    seen.actor, seen.item = actor, item
    return world:Spawn(bt.Idle(), actor, { blackboard = { item = item } })
  end)
  agent:Destroy()
  world:Tick()
  collect()
  equal(next(seen), nil)
  equal(tostring(agent), "Agent (destroyed)")
end)

test("reading_a_long_string_makes_no_garbage", function()
  local line = ("long "):rep(100)
  local board = bt.Blackboard({ line = line, bytes = line .. "\0!" })
  collectgarbage("stop")
  local before = collectgarbage("count")
  for _ = 1, 1000 do
    assert(board.line == line and board:Get("line") == line)
  end
  local kilobytes = collectgarbage("count") - before
  collectgarbage("restart")
  assert(kilobytes < 5, kilobytes)
  equal(board.bytes, line .. "\0!")
end)

test("a_blackboard_outlives_its_agent", function()
  local board = apart(function()
    local options = { blackboard = { own = { 1 } }, parent = bt.Blackboard({ far = { 2 } }) }
    return bt.Idle():Spawn(nil, options).blackboard
  end)
  collect()
  board.more = { 3 }
  collect()
  equal({ board.own, board.far, board.more }, { { 1 }, { 2 }, { 3 } })
end)

test("a_world_keeps_its_agents_and_an_agent_outlives_its_world", function()
  local ticks, seen = 0, weak()
  local survivor = apart(function()
    local world = bt.World({ blackboard = { step = { 1 } } })
    local tree = bt.Do(function(_, bb)
      ticks = ticks + bb.step[1]
    end)
    seen.other = world:Spawn(tree)
    collect()
    world:Tick()
    return world:Spawn(tree)
  end)
  collect()
  equal(next(seen), nil)
  survivor:Tick()
  equal(ticks, 2)
end)

test("a_watcher_lives_with_its_board_and_goes_when_cancelled", function()
  local board, heard, seen = bt.Blackboard(), {}, weak()
  local cancel = apart(function()
    local function cancelled()
      heard[#heard + 1] = "cancelled"
    end
    seen.cancelled = cancelled
    board:Watch("x", function(now)
      heard[#heard + 1] = now
    end)
    return board:Watch("x", cancelled)
  end)
  cancel()
  collect()
  board.x = 1
  cancel()
  equal(heard, { 1 })
  equal(next(seen), nil)
end)

test("a_finalizer_may_use_what_is_being_collected_with_it", function()
  local finished = 0
  for _, first in ipairs({ true, false }) do
    apart(function()
      local world, agent, board
      local function finalize()
        for _, method in ipairs({ "Tick", "Running", "Halt", "Destroy" }) do
          pcall(agent[method], agent)
          pcall(world[method] or type, world)
        end
        pcall(board.Set, board, "x", {})
        finished = finished + 1
      end
      local early = first and helpers.finalizable(finalize)
      world = bt.World()
      agent = world:Spawn(bt.Coroutine(function(_, bb)
        bb.x = {}
        bt.Yield()
      end))
      board = agent.blackboard
      board:Watch("x", type)
      world:Tick()
      return (early or helpers.finalizable(finalize)) and nil
    end)
    collect()
  end
  equal(finished, 2)
end)

test("spawning_and_dropping_agents_keeps_memory_flat", function()
  local tree, world = bt.Set("x", {}), bt.World()
  local function churn()
    for i = 1, 5000 do
      tree:Spawn({}):Tick()
      world:Spawn(tree):Destroy()
      if i % 100 == 0 then
        world:Tick()
        collect()
      end
    end
    return collectgarbage("count") * 1024 + bt.Memory()
  end
  local before = churn()
  local growth = churn() - before
  assert(growth < 20000, growth)
end)

test("the_collector_feels_dropped_worlds_that_have_grown_old", function()
  local tree, most = bt.Wait(1), 0
  local mode = _VERSION >= "Lua 5.4" and collectgarbage("generational")
  collect()
  local before = bt.Memory()
  for _ = 1, 100 do
    local world = bt.World()
    for _ = 1, 10 do
      world:Spawn(tree):Trace(true)
    end
    world:Tick()
    most = math.max(most, bt.Memory() - before)
  end
  if mode then
    collectgarbage(mode)
  end
  assert(most < 64 * 2 ^ 20, "bytes: " .. most)
end)

local bt = require("tickwood")
local core = require("tickwood.core")
local helpers = require("binding.helpers")
local spec = require("support.spec")

local test, equal, raises = spec.test, spec.equal, spec.raises

local function tick(node, ...)
  local agent = node:Spawn()
  return raises(function()
    agent:Tick()
  end, ...)
end

local function boom()
  error("boom")
end

test("a_forgotten_return_gives_the_place_the_path_and_the_remedy", function()
  local swing, line = bt.Action("swing", function() end), debug.getinfo(1, "l").currentline
  local message = tick(bt.Selector("guard"):Add(bt.Sequencer("fight"):Add(swing)))
  equal(
    message:match("errors_test.*"),
    ("errors_test.lua:%d: guard/fight/swing returned nil; "):format(line)
      .. "return true, false or bt.RUNNING, or wrap it in bt.Do or bt.Condition"
  )
end)

test("each_wrong_answer_is_shown", function()
  local function answering(value)
    return function()
      return value
    end
  end
  tick(bt.Action("a", answering("waiting")), 'a returned "waiting"')
  tick(bt.Action("a", answering(7)), "a returned 7")
  tick(bt.Action("a", answering({})), "a returned a table")
  tick(bt.Condition("c", answering(bt.RUNNING)), 'c returned "running"', "bt.Action")
  tick(bt.Wait(answering("soon")):Name("w"), 'w returned "soon"', "a number")
  tick(bt.Coroutine("co", answering(bt.RUNNING)), 'co returned "running"', "bt.Yield")
  tick(bt.Coroutine("co", answering(bt.ERROR)), 'co returned "error"')
end)

test("answering_error_gives_that_status_without_raising", function()
  local agent = bt.Action(function()
    return bt.ERROR
  end):Spawn()
  equal(agent:Tick(), "error")
end)

test("a_long_error_arrives_whole_with_its_traceback", function()
  local text = ("long "):rep(400) .. "end"
  local function deep_inside()
    error(text)
  end
  local function leaf()
    deep_inside()
  end
  tick(bt.Do("plain", leaf), "plain", text, "stack traceback", "deep_inside")
  tick(bt.Coroutine("co", leaf), "co", text, "stack traceback", "deep_inside")
  local caught
  local function catch(_, _, message)
    caught = message
  end
  equal(bt.Catch(catch):Add(bt.Do("caught", leaf)):Spawn():Tick(), "failure")
  spec.contains(caught, "caught", text, "deep_inside")
end)

test("any_value_may_be_raised", function()
  local function raising(value)
    return bt.Do("leaf", function()
      error(value)
    end)
  end
  local function describe()
    return "described"
  end
  tick(raising(setmetatable({}, { __tostring = describe })), "leaf", "described")
  tick(raising(nil), "leaf", "nil")
  tick(raising(setmetatable({}, { __tostring = boom })), "leaf")
end)

test("the_first_error_survives_many_in_stop_hooks", function()
  local stops, tree = 0, bt.Parallel()
  for _ = 1, 20 do
    tree:Add(bt.Action({
      stop = function()
        stops = stops + 1
        error("from a stop")
      end,
    }))
  end
  local text = ("first "):rep(200)
  tree:Add(bt.Do(function()
    error(text)
  end))
  assert(not tick(tree, text):find("from a stop"))
  equal(stops, 20)
end)

test("an_error_of_the_engine_names_the_line_and_the_path", function()
  tick(bt.Sequencer("s"):Add(bt.Check("hp < 1"):Name("low")), "errors_test.lua:", "s/low", "hp")
end)

test("on_error_hears_of_ticks_halts_and_destroys", function()
  local heard = {}
  local agent = bt.Action("a", { stop = boom }):Spawn(nil, {
    on_error = function(from, message)
      heard[#heard + 1] = { from, message:match("boom") }
    end,
  })
  for _, method in ipairs({ "Halt", "Reset", "Destroy" }) do
    agent:Tick()
    agent[method](agent)
  end
  equal(heard, { { agent, "boom" }, { agent, "boom" }, { agent, "boom" } })
  equal(bt.Do(boom):Spawn(nil, { on_error = type }):Tick(), "error")
end)

test("on_error_can_read_the_actor_of_a_destroyed_agent_and_then_it_is_released", function()
  local doomed = bt.Do(function()
    bt.Self():Destroy()
    boom()
  end)
  local function tick_agent(_, agent)
    agent:Tick()
  end
  local function tick_world(world)
    world:Tick()
  end
  local function destroy_agent(world, agent)
    world:Tick()
    agent:Destroy()
  end
  local unstoppable = bt.Action({ stop = boom })
  for _, case in ipairs({
    { doomed, tick_agent },
    { doomed, tick_world },
    { unstoppable, destroy_agent },
  }) do
    for _, then_raises in ipairs({ false, true }) do
      local heard = setmetatable({}, { __mode = "v" })
      local world = bt.World({
        on_error = function(agent)
          heard.actor, heard.name = agent.actor, agent.actor.name
          assert(not then_raises)
        end,
      })
      local agent = world:Spawn(case[1], { name = "orc" })
      equal(pcall(case[2], world, agent), not then_raises)
      collectgarbage()
      collectgarbage()
      equal(heard, { name = "orc" })
      raises(function()
        return agent.actor
      end, "destroyed")
    end
  end
end)

test("a_wrong_argument_is_blamed_on_the_caller_and_harms_nothing", function()
  local agent, world = bt.Succeed():Spawn(), bt.World()
  local board = agent.blackboard
  local cases = {
    { "dt", agent.Tick, agent, -1 },
    { "dt", agent.Tick, agent, 0 / 0 },
    { "dt", agent.Tick, agent, "1" },
    { "dt", world.Tick, world, math.huge },
    { "colon", agent.Tick, 1 },
    { "colon", agent.Tick, io.stdout },
    { "colon", world.Tick, agent },
    { "colon", board.Get, "key" },
    { "event", agent.Send, agent, 3 },
    { "key", board.Set, board, 3 },
    { "function", board.Watch, board, "key" },
    { "Blackboard", board.SetParent, board, {} },
    { "empty", agent.Random, agent, 3, 1 },
    { "whole", agent.Random, agent, 1.5 },
    { "max_agents", world.Tick, world, 1, { max_agents = 0 } },
    { "max_seconds", world.Tick, world, 1, { max_seconds = -1 } },
    { '"budget"', world.Tick, world, 1, { budget = 1 } },
  }
  for _, case in ipairs(cases) do
    raises(function()
      case[2]((table.unpack or unpack)(case, 3))
    end, "errors_test.lua:", case[1])
  end
  raises(function()
    agent:Tick(nil)
  end, "got nil")
  raises(function()
    agent.hp = 1
  end, "blackboard")
  equal({ agent:Tick(), agent:Time() }, { "success", 1 })
end)

test("a_destroyed_agent_or_world_refuses_all_but_destroy", function()
  local world = bt.World()
  local agent = world:Spawn(bt.Idle())
  world:Destroy()
  for _, subject in ipairs({ { agent, core.Agent }, { world, core.World } }) do
    for name, method in pairs(subject[2]) do
      if name ~= "Destroy" and name ~= "Draw" and name ~= "Alive" then
        assert(not pcall(method, subject[1]), name)
      end
    end
    raises(function()
      subject[1]:Tick()
    end, "destroyed")
    subject[1]:Destroy()
  end
end)

test("compile_refuses_cycles_depth_and_blow_ups", function()
  local function sequencer(...)
    return { kind = "Sequencer", where = "made.lua:3", children = { ... } }
  end
  local function refusal(node)
    local program, message = core.compile(node)
    equal(program, nil)
    return message
  end
  local loop = sequencer()
  loop.children[1] = sequencer(loop)
  spec.contains(refusal(loop), "made.lua:3", "cycle")

  local deep, doubled = sequencer(), sequencer()
  for depth = 2, 100000 do
    deep = sequencer(deep)
    assert(depth ~= 256 or core.compile(deep))
  end
  spec.contains(refusal(deep), "256")
  for _ = 1, 100 do
    doubled = sequencer(doubled, doubled)
  end
  spec.contains(refusal(doubled), "made.lua:3", "nodes")
  spec.contains(refusal(sequencer(5)), "not a node")
  spec.contains(refusal({ kind = "Set", key = "a\0b" }), "zero byte")
  spec.contains(refusal({ kind = "Inverter", where = "made.lua:9" }), "made.lua:9")
end)

test("endless_nesting_is_an_error_and_no_crash", function()
  local tree
  tree = bt.Do(function()
    tree:Spawn():Tick()
  end)
  tick(tree)
  local board = bt.Blackboard()
  board:Watch("n", function(now)
    board.n = now + 1
  end)
  raises(function()
    board.n = 1
  end)
end)

test("a_watchers_error_is_raised_after_the_write_and_the_other_watchers", function()
  local board, heard = bt.Blackboard(), nil
  board:Watch("x", boom)
  board:Watch("x", function(now)
    heard = now
  end)
  raises(function()
    board.x = 1
  end, '"x"', "boom", "stack traceback")
  equal({ board.x, heard }, { 1, 1 })
  local agent = bt.Set("x", 2):Name("write"):Spawn(nil, { blackboard = board })
  raises(function()
    agent:Tick()
  end, "write", "boom")
end)

test("an_error_in_a_world_costs_no_other_agent_its_tick", function()
  local log, world = {}, bt.World()
  world:Spawn(bt.Do("first", boom))
  world:Spawn(bt.Do("second", boom))
  world:Spawn(bt.Do(boom), nil, { on_error = boom })
  world:Spawn(helpers.logged(log, "last"))
  local message = raises(function()
    world:Tick()
  end, "first", "boom")
  assert(not message:find("second"))
  equal(log, { "start last" })
end)

test("an_agents_on_error_comes_before_its_worlds", function()
  local heard = {}
  local function hearing(name)
    return function(agent)
      heard[#heard + 1] = name .. " " .. agent.name
      agent:Destroy()
    end
  end
  local world = bt.World({ on_error = hearing("world") })
  world:Spawn(bt.Do(boom), nil, { name = "by hand" }):Tick()
  world:Spawn(bt.Do(boom), nil, { name = "a", on_error = hearing("own") })
  world:Spawn(bt.Do(boom), nil, { name = "b" })
  world:Tick()
  equal(heard, { "world by hand", "own a", "world b" })
  equal(world:Count(), 0)
end)

-- On LuaJIT, the loop is compiled and entered with no call of a C function in between.
test("compiled_code_goes_on_after_a_frame_that_resumed_a_coroutine_and_raised", function()
  local world = bt.World()
  world:Spawn(bt.Do(boom))
  world:Spawn(bt.Coroutine(function()
    while true do
      coroutine.yield()
    end
  end))
  local failures, total = 0, 0
  for _ = 1, 300 do
    failures = failures + (pcall(world.Tick, world) and 0 or 1)
    for step = 1, 100 do
      total = total + step
    end
  end
  equal({ failures, total }, { 300, 300 * 5050 })
end)

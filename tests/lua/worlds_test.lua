local bt = require("tickwood")
local scripted = require("support.scripted")
local spec = require("support.spec")

local test, equal, raises = spec.test, spec.equal, spec.raises

-- A world whose agents are numbered, and log their number on each tick before calling `extra`.
local function crowd(count, extra, options)
  local world, log, agents = bt.World(), scripted.actor(), {}
  local tree = bt.Do("step", function(number, _, dt)
    scripted.note(log, number)
    return extra and extra(number, dt, world, agents)
  end)
  for number = 1, count do
    agents[number] = world:Spawn(tree, number, options)
  end
  local function frame(...)
    world:Tick(...)
    return scripted.drain(log)
  end
  return frame, world, agents, tree
end

test("a world ticks its agents in spawn order, and keeps them alive until Destroy", function()
  local frame, world, agents = crowd(3)
  agents[2]:Destroy()
  agents[1], agents[2], agents[3] = nil, nil, nil
  collectgarbage()
  equal({ frame(), world:Count(), #world:Agents(), world:Agents()[2].actor }, { "1 3", 2, 2, 3 })
end)

test("the world's blackboard is every agent's parent", function()
  local shared = bt.Blackboard({ night = true })
  for _, blackboard in ipairs({ { night = true }, shared }) do
    local world = bt.World({ blackboard = blackboard })
    local agent = world:Spawn(bt.Check("night"))
    world:Tick()
    equal(agent:Status(), "success")
    assert(agent.blackboard:Parent() == world.blackboard)
  end
  assert(bt.World({ blackboard = shared }).blackboard == shared)
end)

test("world:Send reaches every agent, also one that only waits", function()
  local world, tree = bt.World(), bt.WaitFor("bell", "rung")
  local first, second = world:Spawn(tree), world:Spawn(tree)
  world:Tick()
  world:Tick()
  world:Send("bell", 12)
  world:Tick()
  equal({ first.blackboard.rung, second.blackboard.rung }, { 12, 12 })
end)

test("an agent that only waits keeps exact time", function()
  local world = bt.World()
  local agent = world:Spawn(bt.Wait(1))
  for _ = 1, 60 do
    world:Tick(1 / 60)
    equal(agent:Status(), "running")
  end
  assert(math.abs(agent:Time() - 1) < 1e-9)
  world:Tick(1 / 60)
  equal(agent:Status(), "success")
end)

test("an agent spawned in a frame starts in the next, and one destroyed is not ticked", function()
  local frame, tree, _
  frame, _, _, tree = crowd(3, function(number, _, world, agents)
    if number == 1 and not agents[4] then
      agents[4] = world:Spawn(tree, 4)
      agents[2]:Destroy()
    elseif number == 3 then
      agents[3]:Destroy()
    end
  end)
  equal({ frame(), frame() }, { "1 3", "1 4" })
end)

test(
  "agents with an interval are spread over frames, and get the time since their last tick",
  function()
    local steps = {}
    local frame = crowd(40, function(number, dt)
      steps[number] = dt
    end, { interval = 1 })
    for _ = 1, 8 do
      frame(0.25)
    end
    local total = 0
    for _ = 1, 4 do
      local _, ticked = frame(0.25):gsub("%d+", "")
      assert(ticked >= 5 and ticked <= 15, ticked)
      total = total + ticked
    end
    equal(total, 40)
    for number = 1, 40 do
      equal(steps[number], 1)
    end
  end
)

test("an agent's second tick comes a whole interval after its first", function()
  local steps = {}
  local frame = crowd(12, function(number, dt)
    steps[number] = steps[number] or {}
    table.insert(steps[number], dt)
  end, { interval = 1 })
  for _ = 1, 30 do
    frame(0.1)
  end
  for number = 1, 12 do
    equal({ #steps[number], steps[number][2], steps[number][3] }, { 3, 1, 1 }, number)
  end
end)

test("a budget goes on where it stopped, and loses no time", function()
  local elapsed = { 0, 0, 0, 0, 0, 0 }
  local frame = crowd(6, function(number, dt)
    elapsed[number] = elapsed[number] + dt
  end)
  for _, expected in ipairs({ "1 2", "3 4", "5 6", "1 2" }) do
    equal(frame(1, { max_agents = 2 }), expected)
  end
  equal(elapsed, { 4, 4, 2, 2, 3, 3 })
end)

test("the smallest budget of seconds starves no one", function()
  local seen = {}
  local frame = crowd(5, function(number)
    seen[number] = true
  end)
  for _ = 1, 5 do
    frame(1, { max_seconds = 1e-9 })
  end
  equal(seen, { true, true, true, true, true })
end)

test("one agent's error costs no other its tick, and the first is raised afterwards", function()
  local last
  local frame = crowd(4, function(number)
    last = number
    assert(number == 1 or number == 4, "fault " .. number)
  end)
  raises(frame, "step", "fault 2")
  equal(last, 4)
end)

test("an agent's own on_error comes before the world's", function()
  local heard = {}
  local function listener(name)
    return function(agent, message)
      heard[#heard + 1] = name .. ":" .. agent.actor .. ":" .. message:match("broken")
    end
  end
  local world = bt.World({ on_error = listener("world") })
  local tree = bt.Do(function()
    error("broken")
  end)
  world:Spawn(tree, "a")
  world:Spawn(tree, "b", { on_error = listener("own") })
  world:Tick()
  equal(heard, { "world:a:broken", "own:b:broken" })
end)

test("a world cannot be ticked from inside its own tick", function()
  local frame = crowd(2, function(_, _, world)
    raises(function()
      world:Tick()
    end, "worlds_test.lua:")
  end)
  equal(frame(), "1 2")
end)

test("a wrong dt or budget is refused before any agent is ticked", function()
  local frame = crowd(1)
  for _, budget in ipairs({ { max_agents = -1 }, { max_seconds = "x" }, { max_agent = 1 } }) do
    raises(function()
      frame(1, budget)
    end, (next(budget)))
  end
  raises(function()
    frame(-1)
  end, "dt")
  equal(frame(), "1")
end)

test("default seeds come from the world's seed and the spawn order", function()
  local function draws(seed)
    local world = bt.World({ seed = seed })
    return { world:Spawn(bt.Idle()):Random(), world:Spawn(bt.Idle()):Random() }
  end
  local first = draws(1)
  equal(draws(1), first)
  assert(first[1] ~= first[2] and first[1] ~= draws(2)[1])
end)

test("a game can ask whether a world or an agent is paused", function()
  local world = bt.World()
  local agent = world:Spawn(bt.Idle())
  equal({ world:Paused(), agent:Paused() }, { false, false })
  world:Pause()
  equal({ world:Paused(), agent:Paused() }, { true, false })
  world:Resume()
  agent:Pause()
  equal({ world:Paused(), agent:Paused() }, { false, true })
end)

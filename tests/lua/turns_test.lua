-- When a world's agents have their turns: SetInterval, Wake and pauses. Also Alive and Running.
local bt = require("tickwood")
local spec = require("support.spec")

local test, equal, raises = spec.test, spec.equal, spec.raises

local FRAME = 1 / 64

-- An agent whose actor lists the dt of each of its turns, and counts its starts.
local function counted(world, options, extra)
  local hooks = {
    start = function(turns)
      turns.starts = (turns.starts or 0) + 1
    end,
    tick = function(turns, _, dt)
      turns[#turns + 1], turns.sum = dt, (turns.sum or 0) + dt
      return extra and extra() or bt.RUNNING
    end,
  }
  return world:Spawn(bt.Action(hooks), {}, options)
end

local function run(world, frames, options)
  for _ = 1, frames do
    world:Tick(FRAME, options)
  end
end

test("SetInterval changes how often an agent is ticked, and halts nothing", function()
  local world = bt.World()
  local agent = counted(world)
  equal(agent:Interval(), 0)
  run(world, 4)
  agent:SetInterval(0.5)
  equal(agent:Interval(), 0.5)
  run(world, 128)
  equal({ #agent.actor, agent.actor[8] }, { 8, 0.5 })
  agent:SetInterval(0)
  run(world, 3)
  equal({ #agent.actor, agent.actor[11], agent.actor.starts }, { 11, FRAME, 1 })
  equal({ agent.actor.sum, agent:Time(), agent:Interval() }, { 135 * FRAME, 135 * FRAME, 0 })
end)

test("a crowd whose interval changes at once stays spread over the frames", function()
  local world, ticked = bt.World(), 0
  for _ = 1, 640 do
    counted(world, nil, function()
      ticked = ticked + 1
    end)
  end
  for _, interval in ipairs({ 0.125, 1, 0.25 }) do
    for _, agent in ipairs(world:Agents()) do
      agent:SetInterval(interval)
    end
    for _ = 1, 130 do
      ticked = 0
      run(world, 1)
      local even = 640 * FRAME / interval
      assert(math.abs(ticked - even) <= 4, ("%d ticks where %g are even"):format(ticked, even))
    end
  end
end)

test("an interval that is set in every frame starves no one", function()
  local world = bt.World()
  local same, wavering = counted(world), counted(world)
  for frame = 1, 640 do
    same:SetInterval(1)
    wavering:SetInterval(1 + frame % 2)
    run(world, 1)
  end
  equal(#same.actor, 10)
  for _, dt in ipairs(wavering.actor) do
    assert(dt <= 2 + FRAME)
  end
  assert(#wavering.actor >= 5)
end)

test("Wake gives one turn in the next frame, and leaves the usual ones alone", function()
  local world, twin_world = bt.World(), bt.World()
  local agent, twin = counted(world, { interval = 1 }), counted(twin_world, { interval = 1 })
  run(world, 10)
  agent:Wake()
  agent:Wake()
  run(world, 1)
  equal({ #agent.actor, agent.actor[2] }, { 2, 10 * FRAME })
  run(world, 100)
  run(twin_world, 111)
  equal({ #agent.actor - 1, agent:Time() }, { #twin.actor, twin:Time() })
  bt.Idle():Spawn():Wake()
end)

test("Wake in a frame is for the next one, whoever calls it", function()
  local world, agents, is_on = bt.World(), {}, false
  for index = 1, 3 do
    agents[index] = counted(world, { interval = 100 }, function()
      for _, agent in ipairs(is_on and index == 2 and agents or {}) do
        agent:Wake()
      end
    end)
  end
  local function turns_in_a_frame()
    local before = { #agents[1].actor, #agents[2].actor, #agents[3].actor }
    run(world, 1)
    return {
      #agents[1].actor - before[1],
      #agents[2].actor - before[2],
      #agents[3].actor - before[3],
    }
  end
  run(world, 1)
  agents[2]:Wake()
  is_on = true
  equal(turns_in_a_frame(), { 0, 1, 0 })
  is_on = false
  equal(turns_in_a_frame(), { 1, 1, 1 })
  equal(turns_in_a_frame(), { 0, 0, 0 })
end)

test(
  "whatever happens to its turns, an agent's dts add up to the time it was not paused",
  function()
    for seed = 1, 40 do
      local world, dice = bt.World(), bt.Idle():Spawn(nil, { seed = seed })
      local agents, lived = {}, { 0, 0, 0, 0 }
      local function meddle()
        local agent, choice = agents[dice:Random(#agents)], dice:Random(8)
        if choice == 1 then
          agent:Wake()
        elseif choice == 2 then
          agent:SetInterval(dice:Random(0, 3) / 8)
        end
      end
      for index = 1, #lived do
        agents[index] = counted(world, { interval = index % 2 / 4 }, meddle)
      end
      local budget = seed % 2 == 0 and { max_agents = 2 } or nil
      for _ = 1, 200 do
        meddle()
        local agent = agents[dice:Random(#agents * 3)]
        if agent then
          agent[dice:Random(2) == 1 and "Pause" or "Resume"](agent)
        end
        run(world, 1, budget)
        for index = 1, #agents do
          lived[index] = lived[index] + (agents[index]:Paused() and 0 or FRAME)
        end
      end
      for _, agent in ipairs(agents) do
        agent:Resume()
        agent:Wake()
      end
      world:Tick(0, { max_agents = #agents })
      for index, agent in ipairs(agents) do
        equal({ agent.actor.sum, agent:Time() }, { lived[index], lived[index] }, "seed " .. seed)
      end
    end
  end
)

test("SetInterval refuses a wrong time, and an agent outside a world", function()
  local agent = bt.World():Spawn(bt.Idle())
  for _, wrong in ipairs({ -1, math.huge, 0 / 0, "1", false }) do
    raises(function()
      agent:SetInterval(wrong)
    end, "turns_test.lua:", "SetInterval: the interval must be a finite number")
  end
  raises(function()
    bt.Idle():Spawn():SetInterval(1)
  end, "world:Spawn")
end)

test("Alive is false from Destroy on, also in the agent's own callbacks", function()
  local seen = {}
  local agent = bt.Do(function()
    seen[1] = bt.Self():Alive()
    bt.Self():Destroy()
    seen[2] = bt.Self():Alive()
  end):Spawn()
  agent:Tick()
  local world = bt.World()
  local member = world:Spawn(bt.Idle())
  world:Destroy()
  equal({ seen, agent:Alive(), member:Alive() }, { { true, false }, false, false })
end)

test("Running gives paths that Status and Explain accept, in small trees and large", function()
  for _, padding in ipairs({ 0, 50 }) do
    local walk = bt.Idle():Name("walk")
    local tree = bt.Parallel("all"):Add(
      bt.Sequencer("legs"):Add(walk),
      bt.Sequencer("a/b"):Add(walk),
      bt.StateMachine("mood"):State("calm", bt.Idle()),
      bt.Sequencer():Add(bt.Wait(0), bt.Wait(5))
    )
    for index = 1, padding do
      tree:Add(bt.Succeed():Name("pad " .. index))
    end
    local agent = tree:Spawn():Trace(true)
    agent:Tick()
    local paths = agent:Running({ paths = true })
    equal(paths, { "all/legs/walk", "all/a/b/walk", "all/mood/calm", "all/Wait#10" })
    for _, path in ipairs(paths) do
      equal(agent:Status(path), "running")
      assert(agent:Explain(path):find(" is %a+ing"))
    end
    equal({ agent:Status("all/Wait#9"), agent:Status("a/b/walk") }, { "success", "running" })
    equal(agent:Running({ paths = false }), { "walk", "walk", "calm", "Wait" })
    for path, problem in pairs({
      walk = "ambiguous",
      ["Wait#2"] = "no node",
      ["x/walk"] = "no node",
    }) do
      raises(function()
        agent:Status(path)
      end, problem)
    end
    raises(function()
      agent:Running({ path = true })
    end, 'unknown option "path"')
  end
end)

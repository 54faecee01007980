-- Monitor, Problems and Census.
local bt = require("tickwood")
local core = require("tickwood.core")
local random_tree = require("support.random_tree")
local spec = require("support.spec")

local function play(world, frames, dt)
  for _ = 1, frames do
    world:Tick(dt)
  end
end

local function summary(world)
  local lines = {}
  for index, problem in ipairs(world:Problems()) do
    lines[index] =
      table.concat({ problem.agent.name, problem.kind, problem.path, problem.count }, " ")
  end
  return lines
end

local function forever()
  return bt.RUNNING
end

spec.test("problems come worst first, each with its agent, path and words", function()
  local world, near = bt.World({ on_error = function() end }):Monitor({ stuck = 2 }), false
  local function flickers()
    near = not near
    return near
  end
  local chase = bt.Action("chase", forever):While(flickers)
  world:Spawn(bt.ReactiveSelector("wolf"):Add(chase, bt.Succeed()), nil, { name = "a" })
  world:Spawn(bt.Sequencer("ant"):Add(bt.Wait(1), bt.Action("dig", forever)), nil, { name = "b" })
  world:Spawn(bt.Action("dig", forever), nil, { name = "c" })
  local fall = bt.Do("fall", function()
    error("no floor" .. ("!"):rep(900) .. " at all")
  end)
  world:Spawn(fall, nil, { name = "d" })
  play(world, 16, 0.25)
  spec.equal(
    summary(world),
    { "d error fall 16", "c stuck dig 1", "b stuck ant/dig 1", "a dithering wolf/chase 8" }
  )
  local problems = world:Problems()
  spec.contains(problems[1].message, "no floor", "! at all")
  spec.equal({ problems[2].seconds, problems[3].seconds }, { 3.75, 2.75 })
  spec.contains(problems[4].message, "wolf/chase was halted 8 times in 3.5 s")
  problems[1].agent:Destroy()
  spec.equal(#world:Problems(), 3)
  spec.equal(world:Monitor(false):Problems(), {})
end)

spec.test("a wait for an event is stuck, and idling or a timer is not", function()
  local world = bt.World():Monitor()
  for name, node in pairs({
    idle = bt.Idle(),
    timer = bt.Wait(1000),
    sleeper = bt.Coroutine(function()
      bt.Sleep(1000)
    end),
    listener = bt.Coroutine("listen", function()
      bt.Await("bell")
    end),
  }) do
    world:Spawn(node, nil, { name = name })
  end
  play(world, 40, 1)
  spec.equal(summary(world), { "listener stuck listen 1" })
end)

spec.test("a pause does not count towards being stuck, and a Restore starts afresh", function()
  local world = bt.World():Monitor()
  local agent = world:Spawn(bt.WaitFor("bell"):Name("wait"), nil, { name = "a" })
  play(world, 20, 1)
  agent:Pause()
  play(world, 20, 1)
  agent:Resume()
  spec.equal(summary(world), {})
  play(world, 20, 1)
  spec.equal(summary(world), { "a stuck wait 1" })
  agent:Restore(agent:Save())
  spec.equal(summary(world), {})
end)

-- Shortcuts and generated Lua leave ticks out, and must not leave out what the monitor needs.
spec.test("a crowd has the same problems with shortcuts as without", function()
  local function problems(shortcuts)
    local world = bt.World():Monitor({ stuck = 1, flips = 3, window = 4 })
    local function work(npc)
      npc.work = npc.work + 1
      return npc.work % npc.period == 0 or bt.RUNNING
    end
    local function alarmed(npc)
      return math.floor(npc.work / npc.nerves) % 2 == 1
    end
    local tree = bt.ReactiveSelector("npc"):Add(
      bt.ReactiveSequencer("flee"):Add(bt.Condition(alarmed), bt.Action("run", work)),
      bt.Sequencer("toil"):Add(bt.Action("dig", work), bt.Action("haul", work))
    )
    for index = 1, 200 do
      local npc = { work = 0, period = 2 + index % 37, nerves = 1 + index % 23 }
      world:Spawn(tree, npc, { name = "npc " .. index, shortcuts = shortcuts })
    end
    play(world, 150, 0.125)
    return summary(world)
  end
  local expected = problems(false)
  spec.contains(table.concat(expected, "\n"), "stuck", "dithering")
  spec.equal(problems(true), expected)
end)

spec.test("random trees have the same problems and run times with shortcuts as without", function()
  local function findings(seed, shortcuts)
    local world, tree = bt.World():Monitor({ stuck = 1, flips = 2 }), random_tree.new(seed)
    for index = 1, 10 do
      local options = { name = "npc " .. index, seed = index, shortcuts = shortcuts }
      options.parent = bt.Blackboard(random_tree.values())
      world:Spawn(tree, random_tree.actor(), options)
    end
    local agents, lines = world:Agents(), {}
    for number, frame in ipairs(random_tree.inputs(seed, 150)) do
      local agent = agents[number % #agents + 1]
      random_tree.apply(frame, agent)
      world:Tick(frame.dt)
      for node = 1, #core.outline(core.program(agent)) do
        lines[#lines + 1] = core.running_for(agent, node) or "idle"
      end
      lines[#lines + 1] = table.concat(summary(world), "\n")
    end
    return lines
  end
  for seed = 1, 30 do
    spec.equal(findings(seed, true), findings(seed, false), "seed " .. seed)
  end
end)

local function stuck_times(world)
  local times = {}
  for _, problem in ipairs(world:Problems()) do
    times[problem.agent.name .. " " .. problem.path] = problem.seconds
  end
  return times
end

local function wait(name)
  return bt.WaitFor("bell"):Name(name)
end

local function after(seconds, node)
  return bt.Sequencer("after" .. seconds):Add(bt.Wait(seconds), node)
end

spec.test("leaves that run side by side each keep their own time", function()
  local world = bt.World():Monitor({ stuck = 1 })
  local tree = bt.Parallel("p"):Add(after(1, wait("x")), after(4, wait("y")), after(2, wait("z")))
  world:Spawn(tree, nil, { name = "a" })
  play(world, 11, 1)
  spec.equal(
    stuck_times(world),
    { ["a p/after1/x"] = 9, ["a p/after4/y"] = 6, ["a p/after2/z"] = 8 }
  )
end)

spec.test("each agent keeps its own times while others come and go", function()
  local world, tree, agents = bt.World():Monitor({ stuck = 1 }), wait("x"), {}
  for index = 1, 600 do
    agents[index] = world:Spawn(tree, nil, { name = "npc" .. index })
    world:Tick(1)
    if index > 5 and (index - 5) % 200 ~= 0 then
      agents[index - 5]:Destroy()
    end
  end
  local times = stuck_times(world)
  spec.equal({ times["npc200 x"], times["npc400 x"], times["npc597 x"] }, { 400, 200, 3 })
end)

spec.test("a world's Restore leaves every agent monitored, in the saved order", function()
  local world, tree = bt.World():Monitor({ stuck = 2 }), wait("x")
  local first = world:Spawn(tree, nil, { name = "a" })
  world:Spawn(tree, nil, { name = "b" })
  play(world, 9, 1)
  local save = world:Save()
  first:Destroy()
  world:Restore(save, nil, {
    spawn = function()
      return tree
    end,
  })
  play(world, 3, 1)
  spec.equal(stuck_times(world), { ["a x"] = 3, ["b x"] = 3 })
end)

spec.test("a run outlasts a Reload before, inside and after a Subtree", function()
  local function day(extra)
    local function parallel(name)
      return extra and bt.Parallel(name):Add(wait("new")) or bt.Parallel(name)
    end
    local deep = bt.Subtree("tool", "'use'", { use = parallel("use"):Add(after(3, wait("z"))) })
    local dig = parallel("dig"):Add(deep, after(2, wait("y")))
    local job = bt.Subtree("job", "'dig'", { dig = dig })
    return parallel("day"):Add(after(1, wait("x")), job, after(4, wait("w")))
  end
  local world = bt.World():Monitor({ stuck = 1 })
  local agent = world:Spawn(day(false), nil, { name = "a" })
  play(world, 11, 1)
  local expected = {
    ["a day/after1/x"] = 9,
    ["a day/job/dig/after2/y"] = 8,
    ["a day/job/dig/tool/use/after3/z"] = 7,
    ["a day/after4/w"] = 6,
  }
  for _, extra in ipairs({ true, false }) do
    spec.equal(stuck_times(world), expected)
    agent:Reload(day(extra))
  end
  spec.equal(stuck_times(world), expected)
end)

spec.test("a census counts the agents in each running leaf, across trees", function()
  local world = bt.World()
  for index = 1, 5 do
    local work = bt.Parallel("work"):Add(bt.Idle():Name("dig"), bt.Idle():Name("sing"))
    local tree = bt.Selector("ant"):Add(bt.Idle():Name("rest"):When("tired"), work)
    world:Spawn(tree, nil, { blackboard = { tired = index > 3 } })
  end
  spec.equal(world:Census(), {})
  world:Tick(1)
  spec.equal(world:Census(), { ["ant/rest"] = 2, ["ant/work/dig"] = 3, ["ant/work/sing"] = 3 })
end)

spec.test("wrong options are refused, and leave the monitor as it was", function()
  local world = bt.World():Monitor({ stuck = 1 })
  world:Spawn(bt.WaitFor("bell"))
  play(world, 3, 1)
  for words, options in pairs({
    ["stuck must be more than 0"] = { stuck = 0 },
    ["flips must be from 2"] = { flips = 1 },
    ["window"] = { window = "5" },
    ["did you mean"] = { stuk = 5 },
  }) do
    spec.contains(
      spec.raises(function()
        world:Monitor(options)
      end),
      words
    )
  end
  spec.equal(#world:Problems(), 1)
end)

spec.test("problems and the census see inside a Subtree", function()
  local world = bt.World():Monitor({ stuck = 2 })
  local jobs = { dig = bt.Sequencer("dig"):Add(bt.Succeed(), bt.WaitFor("spade"):Name("wait")) }
  local tree = bt.Parallel("day"):Add(
    bt.WaitFor("dusk"):Name("sun"),
    bt.Delay(1):Name("late"):Add(bt.Subtree("job", "'dig'", jobs))
  )
  world:Spawn(tree, nil, { name = "a" })
  play(world, 5, 1)
  spec.equal(summary(world), { "a stuck day/sun 1", "a stuck day/late/job/dig/wait 1" })
  spec.equal(world:Census(), { ["day/sun"] = 1, ["day/late/job/dig/wait"] = 1 })
end)

spec.test("a problem's path tells two leaves of one name apart, as the census does", function()
  local world = bt.World():Monitor({ stuck = 2 })
  local agent = world:Spawn(bt.Parallel("p"):Add(bt.WaitFor("a"), bt.WaitFor("b")))
  play(world, 5, 1)
  local problems = world:Problems()
  spec.equal({ problems[1].path, problems[2].path }, agent:Running({ paths = true }))
  spec.equal(world:Census()[problems[2].path], 1)
end)

local function raise(name, message)
  return bt.Do(name, function()
    error(message)
  end)
end

local function after_a_change_of_job(first_job, follower)
  local world = bt.World({ on_error = function() end }):Monitor()
  local jobs = { first = first_job, second = bt.Sequencer("rest"):Add(bt.Wait(5), bt.Wait(5)) }
  local tree = bt.Sequencer("day"):Add(bt.Subtree("job", "job", jobs), follower)
  local agent = world:Spawn(tree, nil, { name = "a", blackboard = { job = "first" } })
  play(world, 2, 1)
  agent.blackboard.job = "second"
  play(world, 2, 1)
  return world
end

spec.test("an error keeps its message when a Subtree before it takes another tree", function()
  local world = after_a_change_of_job(bt.Succeed(), raise("pay", "no purse"))
  spec.equal(summary(world), { "a error day/pay 2" })
  spec.contains(world:Problems()[1].message, "no purse")
end)

spec.test("an error inside a Subtree stays listed when it takes another tree", function()
  local world = after_a_change_of_job(raise("dig", "no spade"), bt.Succeed())
  spec.equal(summary(world), { "a error day/job 2" })
  spec.contains(world:Problems()[1].message, "day/job/dig", "no spade")
end)

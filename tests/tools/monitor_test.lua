-- Monitor, Problems and Census.
local bt = require("tickwood")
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

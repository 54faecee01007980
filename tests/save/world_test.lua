local bt = require("tickwood")
local helpers = require("save.helpers")
local spec = require("support.spec")

local test, equal, raises = spec.test, spec.equal, spec.raises
local task, expect = helpers.task, helpers.expect

-- A world with an idle agent for each table of options.
local function crowd(...)
  local world, agents = bt.World(), {}
  for index, options in ipairs({ ... }) do
    agents[index] = world:Spawn(bt.Idle(), {}, options)
  end
  return world, agents
end

local function numbered(...)
  local world, agents = crowd(...)
  for index, agent in ipairs(agents) do
    agent.blackboard.id = index
  end
  return world:Save()
end

local function ids_after(save, ...)
  local world, agents = crowd(...)
  world:Restore(save)
  for index, agent in ipairs(agents) do
    agents[index] = agent.blackboard.id or 0
  end
  return agents
end

test("agents are matched by name, else by order", function()
  local ann, bob, new = { name = "ann" }, { name = "bob" }, { name = "new" }
  equal(ids_after(numbered(ann, {}, bob, {}), bob, {}, {}, ann), { 3, 2, 4, 1 })
  equal(ids_after(numbered(ann, ann), ann, ann), { 1, 2 })
  equal(ids_after(numbered(ann, bob), {}, {}), { 1, 2 })
  equal(ids_after(numbered({}, {}), ann, {}), { 1, 2 })
  equal(ids_after(numbered({}, ann), new, ann, {}, {}), { 0, 2, 1, 0 })
end)

test("a saved agent with no match is refused, and the world stays as it was", function()
  local world = bt.World()
  local agent = world:Spawn(task("a"), {}, { name = "ann" })
  world:Tick()
  local before = world:Save()
  local function refused(save, ...)
    raises(function()
      world:Restore(save)
    end, "world_test.lua", ...)
  end
  refused(numbered({ name = "bob" }), "'bob'", "spawn")
  refused(numbered({ name = "ann" }, {}), "agent 2")
  refused(agent:Save(), "of an agent")
  equal(world:Save(), before)
  expect(agent, "start a, tick a")
end)

test("shared boards, parents and tables come back shared", function()
  local function build()
    local squad, pair = bt.Blackboard(), bt.Blackboard()
    local world, agents = crowd(
      { parent = squad },
      { parent = squad },
      { blackboard = pair },
      { blackboard = pair }
    )
    squad:SetParent(world.blackboard)
    return world, agents, squad, pair
  end
  local world, agents, squad, pair = build()
  local map = { "shared" }
  world.blackboard.day, squad.alarm, pair.map, agents[1].blackboard.map = 3, true, map, map
  local save = world:Save()
  world, agents, squad, pair = build()
  world:Restore(save)
  collectgarbage()
  equal({ squad.alarm, agents[2].blackboard.day, pair.map }, { true, 3, map })
  assert(agents[1].blackboard.map == agents[4].blackboard.map)
end)

test("agents that do not share boards as they did are refused", function()
  local shared = { blackboard = bt.Blackboard() }
  local function restoring(save, world)
    return function()
      world:Restore(save)
    end
  end
  raises(restoring(numbered(shared, shared), (crowd({}, {}))), "agent 2", "shared its blackboard")
  raises(restoring(numbered({}, {}), (crowd(shared, shared))), "agent 2", "did not share")
end)

test("an agent that had changed squads returns to the one it had joined", function()
  local function build()
    local red, blue = { parent = bt.Blackboard() }, { parent = bt.Blackboard() }
    local world, agents = crowd(red, red, red, blue, blue, red)
    return world, agents, red.parent, blue.parent
  end
  local world, agents, red, blue = build()
  red.flag, blue.flag = "red", "blue"
  agents[6].blackboard:SetParent(blue)
  local save = world:Save()
  world, agents, red, blue = build()
  world:Restore(save)
  equal({ red.flag, blue.flag, agents[6].blackboard.flag }, { "red", "blue", "blue" })
  assert(agents[6].blackboard:Parent() == blue)
end)

test("a squad that was formed in play is made again, and goes when its world does", function()
  local world, agents = crowd({}, {})
  local squad = bt.Blackboard({ plan = { "flank" } }, world.blackboard)
  agents[1].blackboard:SetParent(squad)
  agents[2].blackboard:SetParent(squad)
  local save = world:Save()
  world, agents = crowd({}, {})
  world:Restore(save)
  collectgarbage()
  collectgarbage()
  world.blackboard.day = 2
  equal({ agents[1].blackboard.plan, agents[1].blackboard.day }, { { "flank" }, 2 })
  assert(agents[1].blackboard:Parent() == agents[2].blackboard:Parent())

  local gone = setmetatable({ agents[1].blackboard.plan }, { __mode = "v" })
  gone[1].world = world
  world, agents = crowd()
  for _ = 1, 4 do
    collectgarbage()
  end
  equal({ gone[1], world:Count(), #agents }, { nil, 0, 0 })
end)

test("an agent that the save does not have runs on, with its clock", function()
  local world = crowd({})
  world:Tick(1000)
  local save = world:Save()
  world = crowd({})
  local sleeper = world:Spawn(bt.Sequencer({ bt.Wait(3), helpers.mark("woke") }), {})
  local slow = world:Spawn(bt.Idle(), {}, { interval = 2 })
  world:Tick()
  world:Tick()
  world:Restore(save)
  world:Tick()
  expect(sleeper, "")
  world:Tick()
  expect(sleeper, "woke")
  assert(slow:Time() == 3 or slow:Time() == 4)
end)

test("later spawns get the seeds that they would have had", function()
  local world = bt.World({ seed = 9 })
  world:Spawn(bt.Idle()):Destroy()
  local fresh = bt.World()
  fresh:Restore(world:Save())
  equal(fresh:Spawn(bt.Idle()):Random(), world:Spawn(bt.Idle()):Random())
end)

test("one agent of a world may be restored alone", function()
  local world = bt.World()
  local agent = world:Spawn(bt.Wait(3), {})
  world:Tick()
  world:Tick()
  local save = agent:Save()
  world:Tick()
  agent:Restore(save)
  world:Tick()
  equal({ agent:Time(), agent:Status() }, { 3, "running" })
  world:Tick()
  equal(agent:Status(), "success")
end)

test("a value that cannot be saved is named with its agent", function()
  raises(function()
    crowd({}, { name = "bob", blackboard = { plan = print } }):Save()
  end, "'plan'", "'bob'")
end)

test("a world can be neither saved nor restored from its own tick", function()
  local world = bt.World()
  local save = world:Save()
  world:Spawn(bt.Do(function()
    spec.contains(select(2, pcall(world.Save, world)), "being ticked")
    world:Restore(save)
  end))
  raises(function()
    world:Tick()
  end, "Restore", "being ticked")
end)

test("stop hooks may raise, spawn and destroy while a world is restored", function()
  local heard, agents = {}, {}
  local world = bt.World({
    on_error = function(_, message)
      heard[#heard + 1] = message:match("stuck")
    end,
  })
  local function stop()
    agents[3]:Destroy()
    world:Spawn(bt.Idle())
    collectgarbage()
    error("stuck")
  end
  for index = 1, 3 do
    agents[index] = world:Spawn(task("a", 1, { stop = stop }), {})
  end
  local save = world:Save()
  world:Tick()
  world:Restore(save)
  equal({ #heard, world:Count(), agents[2]:Status() }, { 3, 5, "waiting" })
end)

local function listener(heard)
  return bt.Coroutine("listen", function(name)
    while true do
      heard[name] = (heard[name] or "") .. bt.Await("note")[1]
    end
  end)
end

test("restored agents share one copy of the world's waiting events", function()
  local world, tree = bt.World(), bt.WaitFor("never")
  for _ = 1, 200 do
    world:Spawn(tree):Pause()
  end
  for index = 1, 3600 do
    world:Send("noise", index)
  end
  collectgarbage()
  collectgarbage()
  local before, save = bt.Memory(), world:Save()
  world:Restore(save)
  assert(#save < 40000 and bt.Memory() <= before + 65536, #save .. ", " .. bt.Memory() - before)
  equal(world:Save(), save)
end)

test("each restored agent gets the events that it had yet to see, in their order", function()
  local heard, world = {}, bt.World()
  local tree = listener(heard)
  local early, late = world:Spawn(tree, "early"), world:Spawn(tree, "late")
  early:Pause()
  early:Send("note", { "a" })
  world:Send("note", { "B" })
  world:Tick(0)
  late:Pause()
  world:Send("note", { "C" })
  early:Send("note", { "d" })
  late:Send("note", { "e" })
  world:Send("note", { "F" })
  local save, alone = world:Save(), early:Save()
  world:Send("note", { "lost" })
  world:Restore(save)
  world:Send("note", { "G" })
  early:Resume()
  late:Resume()
  world:Tick(0)
  equal(heard, { early = "aBCdFG", late = "BCeFG" })

  local single = tree:Spawn("single")
  single:Restore(alone)
  single:Resume()
  single:Tick(0)
  equal(heard.single, "aBCdF")
end)

test("an agent that a stop hook spawns during a restore gets none of the saved events", function()
  local heard, world = {}, bt.World()
  local function spawn_newcomer()
    world:Spawn(listener(heard), "newcomer")
    world:Send("note", { "x" })
  end
  local parent = world:Spawn(bt.Action({
    tick = function()
      return bt.RUNNING
    end,
    stop = spawn_newcomer,
  }))
  world:Tick(0)
  parent:Pause()
  world:Send("note", { "saved" })
  world:Restore(world:Save())
  world:Send("note", { "y" })
  world:Tick(0)
  equal(heard, { newcomer = "xy" })
end)

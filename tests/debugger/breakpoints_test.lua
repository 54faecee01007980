-- Breakpoints: on the very tick, through reloads, for every agent, and with conditions.
local Client = require("debugger.client")
local bt = require("tickwood")
local core = require("tickwood.core")
local spec = require("support.spec")

local function guard()
  local flee = bt.Sequencer("flee"):When("hp < 25"):Add(bt.Wait(1), bt.Set("hp", 100))
  return bt.ReactiveSelector("guard"):Add(flee, bt.Idle():Name("stand"))
end

local function squad(tree, size)
  local world, agents = bt.World(), {}
  for index = 1, size do
    local options = { name = "guard " .. index, blackboard = { hp = 100, rank = index } }
    agents[index] = world:Spawn(tree, { armour = index, die = error }, options)
  end
  return world, agents
end

local function tick(world, times)
  for _ = 1, times do
    world:Tick(1)
  end
end

local function text_of(frame, key)
  for _, entry in ipairs(frame.board) do
    if entry.key == key then
      return entry.text
    end
  end
end

spec.test("a game that ticks several times for each Poll stops on the very tick", function()
  local world, agents = squad(guard(), 1)
  Client.serving(world, function(client)
    client:watch()
    client:break_on(2, "start")
    agents[1].blackboard.hp = 10
    tick(world, 3)
    spec.equal(text_of(client:expect_with("frame", "hit"), "hp"), "10")
    spec.equal({ agents[1]:Time(), agents[1].blackboard.hp }, { 1, 10 })
  end)
end)

spec.test("a breakpoint stays on its unnamed leaf when the lines move", function()
  local function two_leaves(above)
    local source =
      "local bt = ... return bt.Sequencer():Add(\nbt.Do(function() end),\nbt.Do(function() end))"
    return assert((loadstring or load)(above .. source, "@tree.lua"))(bt)
  end
  local agent = two_leaves(""):Spawn()
  Client.serving(agent, function(client)
    client:watch()
    client:break_on(3, "start")
    agent:Reload(two_leaves("-- a comment\n"))
    agent:Tick()
    spec.equal(client:expect_with("frame", "hit").hit.node, 3)
    agent:Reload(bt.Sequencer():Add(bt.Idle()))
    spec.contains(client:expect_notice().text, "on the start of", "tree.lua:4 was dropped")
    client:expect("breakpoints", function(message)
      return #message.breakpoints == 0
    end)
  end)
end)

for _, killer in ipairs({ "a leaf", "on_error" }) do
  spec.test(("the tick in which %s destroys the agent is shown whole"):format(killer), function()
    local world = bt.World({
      on_error = function(agent)
        agent:Destroy()
      end,
    })
    world:Spawn(bt.Do("explode", function(_, bb)
      bb.fuse = 0
      if killer == "a leaf" then
        bt.Self():Destroy()
      end
      error("boom")
    end))
    Client.serving(world, function(client)
      client:watch()
      client:break_on(1, "error")
      tick(world, 2)
      local frame = client:expect_tick(1)
      spec.equal({ frame.hit.on, text_of(frame, "fuse"), core.frames(world) }, { "error", "0", 1 })
      spec.contains(frame.error, "boom", "stack traceback")
      client:expect("gone")
    end)
  end)
end

spec.test("a breakpoint holds while the page looks at another agent, and brings it back", function()
  local world, agents = squad(guard(), 2)
  Client.serving(world, function(client)
    client:watch(1)
    client:break_on(2, "start")
    client:watch(2)
    client.inbox, agents[1].blackboard.hp = {}, 10
    tick(world, 3)
    spec.equal(client:expect("watching").name, "guard 1")
    spec.equal(client:expect_with("frame", "hit").records[1].number, 1)
  end)
end)

spec.test("a breakpoint for every agent finds the one for which its condition holds", function()
  local world, agents = squad(guard(), 500)
  Client.serving(world, function(client)
    client:watch()
    local breakpoint = client:break_on(
      2,
      "start",
      { all = true, condition = "rank > 300 and actor.armour % 2 == 0" }
    )
    client.inbox = {}
    agents[7].blackboard.hp, agents[301].blackboard.hp = 10, 10
    tick(world, 4)
    agents[402].blackboard.hp = 10
    tick(world, 4)
    spec.equal(client:expect("watching").name, "guard 402")
    local frame = client:expect_with("frame", "hit")
    spec.equal(
      { frame.records[1].number, text_of(frame, "hp"), core.frames(world) },
      { 5, "10", 5 }
    )
    client:command("remove_breakpoint", { id = breakpoint.id })
    spec.equal({ core.tracing(agents[1]), core.tracing(agents[500]) }, { false, false })
  end)
end)

spec.test(
  "a breakpoint for every agent holds for a newcomer's first tick, and after a Reload",
  function()
    local old, new = guard(), bt.ReactiveSelector("guard"):Add(bt.Fail(), guard().children[1])
    local world = squad(old, 2)
    Client.serving(world, function(client)
      client:watch()
      client:break_on(2, "start", { all = true })
      world:Reload(old, new)
      tick(world, 1)
      client.inbox = {}
      world:Spawn(new, nil, { name = "newcomer", blackboard = { hp = 1 } })
      tick(world, 3)
      spec.equal(client:expect_with("frame", "hit").hit.node, 3)
      spec.equal(core.frames(world), 2)
    end)
  end
)

spec.test(
  "a wrong condition is refused in plain words, and one that raises pauses nothing",
  function()
    local world = squad(guard(), 1)
    Client.serving(world, function(client, server)
      client:watch()
      for condition, words in pairs({
        ["hp <"] = "the condition is wrong",
        ["actor:die()"] = "may not call a method",
        ["explode(1)"] = "explode",
      }) do
        local command = { tree = client.tree, node = 1, on = "start", condition = condition }
        spec.contains(client:try("breakpoint", command).error, words)
      end
      spec.equal(server.session.breakpoints.list, {})
      client:break_on(1, "start", { condition = "target.hp < 5" })
      tick(world, 2)
      local fault = client:expect("breakpoints").breakpoints[1].fault
      spec.contains(fault, "`target` is not set")
      spec.equal(core.frames(world), 2)
    end)
  end
)

spec.test("breakpoints hold inside and after a Subtree, whichever tree it has chosen", function()
  local jobs = {
    nap = bt.Succeed():Name("nap"),
    dig = bt.Sequencer("dig"):Add(bt.Succeed():Name("lift"), bt.Succeed():Name("drop")),
  }
  local agent = bt.Sequencer("day")
    :Add(bt.Subtree("job", "job", jobs), bt.Check("rich"):Name("count"))
    :Spawn(nil, { blackboard = { job = "dig" } })
  Client.serving(agent, function(client)
    client:watch()
    client:break_on(3, "success")
    agent:Tick()
    local frame = client:expect_tick(1)
    spec.equal({ frame.outline[5].path, frame.moved.nodes }, { "day/job/dig/drop", { 1, 2, 6 } })
    client.tree = frame.tree
    client:break_on(5, "start")
    for tick_number, case in ipairs({ { "nap", false }, { "nap", true, 4 }, { "dig", false, 5 } }) do
      agent.blackboard.job, agent.blackboard.rich = case[1], case[2]
      client:command("resume")
      agent:Tick()
      spec.equal((client:expect_tick(tick_number + 1).hit or {}).node, case[3])
    end
  end)
end)

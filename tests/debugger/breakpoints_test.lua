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

local function leaves(name, ...)
  local node = bt.Sequencer(name)
  for _, leaf in ipairs({ ... }) do
    node:Add(bt.Succeed():Name(leaf))
  end
  return node
end

local function worker(jobs)
  return bt.Sequencer("day"):Add(bt.Subtree("job", "job", jobs))
end

-- Ticks an agent on a job, and returns the node of the breakpoint that it hits, if any.
local function hit_on(client, agent, job)
  client:command("resume")
  agent.blackboard.job = job
  agent:Tick(1)
  local frame = client:expect("frame", function(frame)
    return frame.records[1] and frame.records[1].number == agent:Time()
  end)
  client.tree = frame.tree or client.tree
  return frame.hit and frame.hit.node
end

local function breaking_inside(jobs, job, node, body)
  local agent = worker(jobs):Spawn()
  Client.serving(agent, function(client)
    client:watch()
    hit_on(client, agent, job)
    client:break_on(node, "start")
    body(client, agent)
  end)
end

spec.test("a breakpoint inside a Subtree is not hit in another tree of the same shape", function()
  local jobs = { dig = leaves(nil, "lift", "drop"), haul = leaves(nil, "lift", "drop") }
  breaking_inside(jobs, "dig", 5, function(client, agent)
    spec.equal(hit_on(client, agent, "haul"), nil)
    spec.equal(hit_on(client, agent, "dig"), 5)
  end)
end)

spec.test("a breakpoint inside a Subtree follows a Reload, even one during another job", function()
  local function jobs(...)
    return { dig = bt.Sequencer():Add(...), nap = bt.Succeed() }
  end
  breaking_inside(jobs(bt.Check("true"), bt.Check("1 < 2")), "dig", 5, function(client, agent)
    hit_on(client, agent, "nap")
    agent:Reload(worker(jobs(bt.Succeed(), bt.Check("true"), bt.Check("1 < 2"))))
    spec.equal(hit_on(client, agent, "nap"), nil)
    spec.equal(hit_on(client, agent, "dig"), 6)
  end)
end)

for what, jobs in pairs({ node = { dig = leaves("dig", "lift") }, tree = { nap = bt.Succeed() } }) do
  spec.test(("a breakpoint inside a Subtree is reported when its %s goes"):format(what), function()
    breaking_inside({ dig = leaves("dig", "lift", "drop") }, "dig", 5, function(client, agent)
      agent:Reload(worker(jobs))
      spec.equal(hit_on(client, agent, (next(jobs))), nil)
      spec.contains(client:expect_notice().text, "day/job/dig/drop was dropped")
      spec.equal(client.server.session.breakpoints.list, {})
    end)
  end)
end

spec.test("a breakpoint in a tree that comes from a key is reported after a Reload", function()
  breaking_inside(nil, leaves("dig", "lift", "drop"), 5, function(client, agent)
    agent:Reload(worker())
    spec.equal(hit_on(client, agent, leaves("nap", "lift", "drop")), nil)
    spec.equal(hit_on(client, agent, leaves("dig", "lift")), nil)
    spec.contains(client:expect_notice().text, "day/job/dig/drop was dropped")
  end)
end)

-- The command with which a page would bring one breakpoint of a run of the game to the next.
local function left_by(subject, place, node, options)
  local command = { run = "earlier" }
  Client.serving(subject, function(client)
    client:watch(place)
    command.breakpoints = { client:break_on(node, "start", options) }
  end)
  return command
end

spec.test("a restarted game takes a breakpoint for the agent of that name, once", function()
  local command = left_by(squad(guard(), 3), 2, 2, { condition = "hp < 5" })
  local world, agents = squad(guard(), 3)
  Client.serving(world, function(client, server)
    client:command("restore_breakpoints", command)
    client:command("restore_breakpoints", command)
    spec.equal(#server.session.breakpoints.list, 1)
    agents[1].blackboard.hp = 1
    tick(world, 2)
    agents[2].blackboard.hp = 1
    tick(world, 4)
    spec.equal({ client:expect("watching").name, core.frames(world) }, { "guard 2", 3 })
  end)
end)

for whom, options in pairs({ agent = {}, tree = { all = true } }) do
  spec.test(("a breakpoint waits in a restarted game for its %s"):format(whom), function()
    local command = left_by(squad(guard(), 1), 1, 2, options)
    local world = bt.World()
    world:Spawn(bt.Idle())
    Client.serving(world, function(client)
      client:command("restore_breakpoints", command)
      local listed = client:expect("breakpoints", function(message)
        return message.breakpoints[1]
      end)
      spec.equal(listed.breakpoints[1].waiting, true)
      world:Spawn(guard(), nil, { name = "guard 1", blackboard = { hp = 1 } })
      tick(world, 3)
      spec.equal({ client:expect_with("frame", "hit").hit.node, core.frames(world) }, { 2, 1 })
    end)
  end)
end

spec.test("after a restart a breakpoint is on the same leaf, or is reported", function()
  local function nothing() end
  local function agent_of(...)
    return bt.Sequencer("day"):Add(...):Spawn(nil, { name = "Sam" })
  end
  local function after_restart(old, node, new)
    local command, outcome = left_by(old, 1, node), nil
    Client.serving(new, function(client, server)
      client:command("restore_breakpoints", command)
      new:Tick()
      outcome = server.session.breakpoints.list[1] and client:expect_with("frame", "hit").hit.node
        or client:expect_notice().text:match("was dropped")
    end)
    return outcome
  end
  local deed, one, other = bt.Do(nothing), bt.Check("1 < 2"), bt.Check("2 < 3")
  spec.equal(after_restart(agent_of(deed, deed), 3, agent_of(one, deed, deed)), 4)
  spec.equal(after_restart(agent_of(one, other), 3, agent_of(other, one)), 2)
  spec.equal(after_restart(agent_of(deed, deed), 3, agent_of(deed, deed, deed)), "was dropped")
  spec.equal(after_restart(agent_of(one, one), 3, agent_of(one)), "was dropped")
end)

spec.test("a breakpoint inside a Subtree outlasts a restart", function()
  local function digger(...)
    return worker({ dig = leaves("dig", ...), nap = leaves("dig", ...) }):Spawn()
  end
  local old, new = digger("lift", "drop"), digger("look", "lift", "drop")
  old.blackboard.job = "dig"
  old:Tick()
  local command = left_by(old, 1, 5)
  Client.serving(new, function(client)
    client:command("restore_breakpoints", command)
    client:watch()
    spec.equal(hit_on(client, new, "nap"), nil)
    spec.equal(hit_on(client, new, "dig"), 6)
  end)
end)

spec.test("a damaged breakpoint of an earlier run is reported, and the rest are taken", function()
  local command = left_by(squad(guard(), 1), 1, 2)
  command.breakpoints[2] = { path = "guard/stand", on = "start", place = { route = { 1 } } }
  Client.serving(squad(guard(), 1), function(client, server)
    client:command("restore_breakpoints", command)
    spec.contains(client:expect_notice().text, "guard/stand was dropped")
    spec.equal(#server.session.breakpoints.list, 1)
  end)
end)

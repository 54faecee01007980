-- Pausing, stepping and breakpoints.
local Client = require("debugger.client")
local bt = require("tickwood")
local core = require("tickwood.core")
local spec = require("support.spec")

-- In the third second node 3 succeeds; node 4 starts, and a second later fails as node 5 is halted.
local function patrol()
  return bt.Sequencer():Add(bt.Wait(2), bt.Succeed(), bt.Timeout(1):Add(bt.Idle()))
end

local function play(subject, server, frames)
  for _ = 1, frames do
    subject:Tick(1)
    server:Poll()
  end
end

local function expect_state(client, state)
  client:expect("state", function(message)
    return message.state == state
  end)
end

for _, kind in ipairs({ "world", "agent" }) do
  spec.test(
    ("a paused %s stands still while the host runs, and steps one tick"):format(kind),
    function()
      local world = kind == "world" and bt.World()
      local agent = world and world:Spawn(patrol()) or patrol():Spawn()
      Client.serving(world or agent, function(client, server)
        client:watch()
        for _, case in ipairs({ { "pause", 0 }, { "step", 1 }, { "step", 2 }, { "resume", 7 } }) do
          client:command(case[1])
          play(world or agent, server, 5)
          spec.equal(agent:Time(), case[2], case[1])
        end
      end)
    end
  )
end

spec.test("a step lasts until an agent with an interval has ticked", function()
  local world, ticks = bt.World(), 0
  local count = bt.Do(function()
    ticks = ticks + 1
  end)
  world:Spawn(count, nil, { interval = 4 })
  Client.serving(world, function(client, server)
    client:watch()
    for steps = 1, 3 do
      client:command("step")
      play(world, server, 20)
      spec.equal(ticks, steps)
    end
  end)
end)

spec.test("a step is one frame if no agent is watched, or that one is paused", function()
  local world = bt.World()
  world:Spawn(patrol()):Pause()
  Client.serving(world, function(client, server)
    for steps = 1, 2 do
      client:command("step")
      play(world, server, 5)
      spec.equal(core.frames(world), steps)
      client:watch()
    end
  end)
end)

spec.test("a breakpoint pauses the world after the tick that set it off", function()
  for _, case in ipairs({
    { 3, "success", 3 },
    { 4, "start", 3 },
    { 4, "failure", 4 },
    { 5, "halt", 4 },
  }) do
    local world = bt.World()
    local agent = world:Spawn(patrol())
    Client.serving(world, function(client, server)
      client:watch()
      local breakpoint = client:break_on(case[1], case[2])
      play(world, server, 20)
      spec.equal(agent:Time(), case[3], case[2])
      local frame = client:expect("frame", function(frame)
        return frame.hit
      end)
      spec.equal(frame.hit, { node = case[1], on = case[2] })

      client:command("remove_breakpoint", { id = breakpoint.id })
      client:command("resume")
      play(world, server, 20)
      spec.equal(agent:Time(), case[3] + 20)
    end)
  end
end)

spec.test("a breakpoint catches an error", function()
  local world = bt.World({ on_error = function() end })
  world:Spawn(bt.Do(function()
    error("no path")
  end))
  Client.serving(world, function(client, server)
    client:watch()
    local breakpoint = { tree = client.tree, node = 1, on = "running" }
    spec.contains(client:try("breakpoint", breakpoint).error, "start, success, failure")
    breakpoint.on = "error"
    client:command("breakpoint", breakpoint)
    play(world, server, 5)
    spec.equal(core.frames(world), 1)
  end)
end)

spec.test("the game goes on when the last page leaves, or the server closes", function()
  local world = bt.World()
  Client.serving(world, function(client)
    client:command("pause")
    client.stream:close()
    client:poll_until(function()
      return not core.paused(world)
    end, "the world to resume")
    client:open():command("pause")
  end)
  spec.equal(core.paused(world), false)
end)

spec.test("the game's own pause is shown, and outlasts the debugger", function()
  local world = bt.World()
  world:Pause()
  Client.serving(world, function(client)
    expect_state(client, "paused")
    client:command("step")
    expect_state(client, "stepping")
  end)
  spec.equal(core.paused(world), true)
end)

spec.test("a lone agent may be destroyed in the middle of a step", function()
  local agent = patrol():Spawn()
  Client.serving(agent, function(client)
    client:watch()
    client:command("step")
    agent:Destroy()
    expect_state(client, "ended")
    client:command("resume")
  end)
end)

spec.test("a step is one tick however often the game ticks, and quick steps are queued", function()
  local world = bt.World()
  local agent = world:Spawn(bt.Idle())
  Client.serving(world, function(client)
    client:watch()
    for _ = 1, 3 do
      client:command("step")
    end
    for _ = 1, 10 do
      world:Tick(1)
    end
    spec.equal({ agent:Time(), core.paused(world) }, { 3, true })
  end)
end)

spec.test("the page is told that the game has paused its agent", function()
  local world = bt.World()
  local agent = world:Spawn(bt.Idle())
  Client.serving(world, function(client)
    client:watch()
    agent:Pause()
    spec.equal(client:expect_with("state", "agent_paused").state, "running")
  end)
end)

spec.test("a pause and a breakpoint outlast a reload of the page", function()
  local world = bt.World()
  world:Spawn(patrol())
  Client.serving(world, function(client, server)
    client:watch()
    server.session.reload_seconds = math.huge
    client:break_on(3, "success")
    client:command("pause")
    client.stream:close()
    client:poll_until(function()
      return next(server.session.pages) == nil
    end, "the page to close")
    spec.equal(client:open():expect("state").state, "paused")
    spec.equal(client:expect("breakpoints").breakpoints[1].on, "success")
  end)
end)

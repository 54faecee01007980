-- Loading in mid-game, saves as text, and what is saved of an agent's turns.
local bt = require("tickwood")
local helpers = require("save.helpers")
local spec = require("support.spec")

local test, equal, raises = spec.test, spec.equal, spec.raises

local function nothing() end

local function names(world)
  local list = {}
  for index, agent in ipairs(world:Agents()) do
    list[index] = agent.name or "?"
  end
  return table.concat(list, " ")
end

-- A game whose NPCs log their turns, take tokens from the world and point at each other.
local function new_game()
  local game =
    { world = bt.World({ blackboard = { tokens = 9 } }), npcs = {}, agents = {}, log = {} }
  local board, Npc = game.world.blackboard, {}
  game.tree = bt.Action("hold", {
    start = function()
      board.tokens = board.tokens - 1
    end,
    resume = nothing,
    tick = function(npc, _, dt)
      game.log[#game.log + 1] = ("%s %g %d"):format(npc.name, dt, bt.Self():Random(1000))
      return bt.RUNNING
    end,
    stop = function()
      board.tokens = board.tokens + 1
    end,
  })
  function game.describe(name)
    game.npcs[name] = setmetatable({ name = name }, Npc)
    return game.tree, game.npcs[name]
  end
  function game.add(name, options)
    options = options or {}
    options.name = name
    local tree, npc = game.describe(name)
    game.agents[name] = game.world:Spawn(tree, npc, options)
    return game.agents[name]
  end
  function game.kill(name)
    game.agents[name]:Destroy()
    game.npcs[name] = nil
  end
  function game.play(frames)
    game.log = {}
    for _ = 1, frames do
      game.world:Tick(0.25)
    end
    return game.log
  end
  game.codec = {
    encode = function(npc)
      return npc.name
    end,
    decode = function(name)
      return game.npcs[name]
    end,
  }
  return game
end

test(
  "a quick load spawns the dead, destroys the newborn, and goes on as the saved game did",
  function()
    local game = new_game()
    local ann, bob = game.add("ann"), game.add("bob", { interval = 1 })
    game.add("cat"):SetInterval(0.75)
    ann.blackboard.foe = bob.actor
    game.play(5)
    local save = game.world:Save(game.codec)
    local function future()
      game.add("eve", { interval = 2 })
      game.world:Agents()[1]:SetInterval(0.5)
      return game.play(20)
    end
    local expected = future()
    game.kill("bob")
    local asked, eve = {}, game.agents.eve
    game.world:Restore(save, game.codec, {
      spawn = function(name, index)
        asked[#asked + 1] = name .. index
        return game.describe(name)
      end,
    })
    equal({ asked, names(game.world), eve:Alive() }, { { "bob2" }, "ann bob cat", false })
    equal({ game.world.blackboard.tokens, ann:Interval() }, { 6, 0 })
    assert(game.world:Agents()[1] == ann and ann.blackboard.foe == game.npcs.bob)
    equal(game.world:Save(game.codec), save)
    equal(future(), expected)
  end
)

test("it fills an empty world, with the blackboards shared and inherited as they were", function()
  local game, squad = new_game(), bt.Blackboard({ alarm = true })
  local hive = bt.Blackboard({ honey = 3 })
  game.add("a", { blackboard = hive })
  game.add("b", { blackboard = hive })
  game.add("c", { parent = squad })
  game.add("d", { blackboard = game.world.blackboard })
  local loaded = new_game()
  loaded.world:Restore(game.world:Save(), { spawn = loaded.describe })
  collectgarbage()
  local agents = loaded.world:Agents()
  agents[1].blackboard.honey = agents[2].blackboard.honey + 1
  equal({ agents[2].blackboard.honey, agents[3].blackboard:Parent().alarm }, { 4, true })
  assert(agents[4].blackboard == loaded.world.blackboard)
end)

test("unnamed agents match by order, and never stand for one with a name", function()
  local world, idle, asked = bt.World(), bt.Idle(), {}
  world:Spawn(idle, nil, { name = "boss" })
  local first = world:Spawn(idle)
  world:Spawn(idle, nil, { blackboard = { n = 2 } })
  local save = world:Save()
  world:Agents()[3]:Destroy()
  world:Agents()[1]:Destroy()
  world:Restore(save, nil, {
    spawn = function(name, index)
      asked[#asked + 1] = tostring(name) .. index
      return idle, index, { on_error = nothing }
    end,
  })
  equal(
    { asked, names(world), world:Agents()[3].blackboard.n },
    { { "boss1", "nil3" }, "boss ? ?", 2 }
  )
  assert(world:Agents()[2] == first)
end)

test("a refused quick load changes nothing", function()
  local game = new_game()
  game.add("ann").blackboard.foe = game.add("bob").actor
  game.add("cat")
  game.play(2)
  local save = game.world:Save(game.codec)
  game.kill("bob")
  game.kill("cat")
  game.add("eve")
  game.play(1)
  game.agents.ann.blackboard.foe = nil
  local before = game.world:Save()
  local function refused(codec, cat, ...)
    raises(function()
      game.world:Restore(save, codec, {
        spawn = function(name)
          return (name == "cat" and cat or game.describe)(name)
        end,
      })
    end, "quick_load_test.lua:", ...)
    equal(game.world:Save(), before)
  end
  refused(game.codec, nothing, "cannot spawn the agent 'cat'", "must return its tree")
  refused(game.codec, error, "cannot spawn the agent 'cat' of the save: ", ": cat")
  refused(game.codec, function()
    return game.agents.eve
  end, "just spawned")
  refused(game.codec, function()
    return game.tree, {}, { sed = 1 }
  end, 'did you mean "seed"')
  refused({ decode = nothing }, nil, "decode returned nil")
  raises(function()
    game.agents.ann:Restore(save, nil, { spawn = nothing })
  end, "spawn is for a world")
end)

test("those that go get their stops, and so does whoever those spawn or destroy", function()
  local errors = {}
  local world = bt.World({
    on_error = function(agent, message)
      errors[#errors + 1] = agent.name .. message:match("oops")
    end,
  })
  local kept = world:Spawn(bt.Idle(), nil, { name = "kept" })
  local save, other = world:Save(), nil
  local function last_words()
    world:Spawn(bt.Idle(), nil, { name = "corpse" })
    other:Destroy()
    error("oops")
  end
  world:Spawn(bt.Action({ stop = last_words }), nil, { name = "new" })
  other = world:Spawn(bt.Idle())
  world:Tick()
  world:Restore(save, nil, { spawn = nothing })
  equal({ errors, names(world), world:Count() }, { { "newoops" }, "kept", 1 })
  world:Tick()
  equal(kept:Time(), 1)
end)

test("an interval that was set is saved; one given at each spawn is the game's", function()
  local function interval_after(save, options)
    local agent = bt.World():Spawn(bt.Idle(), nil, options)
    agent:Restore(save)
    return agent:Interval()
  end
  local agent = bt.World():Spawn(bt.Idle(), nil, { interval = 3 })
  local as_spawned = agent:Save()
  agent:SetInterval(0.5)
  equal({ interval_after(agent:Save()), interval_after(as_spawned, { interval = 2 }) }, { 0.5, 2 })
  agent:Restore(as_spawned)
  equal(agent:Interval(), 3)
end)

test("a world's save keeps an early turn, and the time that a paused agent is owed", function()
  local function game_in_mid_turn()
    local game = new_game()
    local woken, paused = game.add("woken", { interval = 4 }), game.add("paused", { interval = 4 })
    local slowed = game.add("slowed", { interval = 4 })
    game.play(5)
    paused:Pause()
    game.play(2)
    woken:Wake()
    slowed:SetInterval(0)
    return game
  end
  local game, loaded = game_in_mid_turn(), new_game()
  loaded.world:Restore(game.world:Save(), { spawn = loaded.describe })
  game.world:Agents()[2]:Resume()
  loaded.world:Agents()[2]:Resume()
  equal(loaded.play(30), game.play(30))
end)

test("a save as text is printable, and Restore takes it, also after it was wrapped", function()
  for _, motto in ipairs({ "", "\0", "\255\0" }) do
    local world = bt.World()
    local agent = world:Spawn(bt.Idle(), nil, { blackboard = { motto = motto } })
    for _, subject in ipairs({ agent, world }) do
      local binary, text = subject:Save(), subject:Save(nil, { text = true })
      assert(text:find("^tickwood:[%w+/]+=?=?$"), text)
      equal(
        { subject:Save({ text = true }), subject:Save(nil, { text = false }) },
        { text, binary }
      )
      for _, form in ipairs({ text, "\n" .. text:gsub(("."):rep(20), "%0\r\n") .. "\n" }) do
        agent.blackboard.motto = "lost"
        subject:Restore(form)
        equal(subject:Save(), binary)
      end
    end
  end
end)

test("damaged text is refused with the cause", function()
  local agent = bt.Idle():Spawn()
  local text = agent:Save(helpers.codec, { text = true })
  for damaged, cause in pairs({
    [text:sub(1, -9)] = "truncated",
    [text:sub(1, 9)] = "empty",
    [text:sub(1, 30) .. "\\" .. text:sub(31)] = "character 31",
    [text:sub(1, 49) .. (text:sub(50, 50) == "A" and "B" or "A") .. text:sub(51)] = "checksum",
  }) do
    raises(function()
      agent:Restore(damaged)
    end, cause)
  end
  raises(function()
    agent:Save(nil, { txt = true })
  end, 'did you mean "text"')
end)

test(
  "a restored run that can resume gets its resume and then its stop, whatever halts it",
  function()
    local task = helpers.task("work", nil, {
      resume = function(log, bb, state)
        log[#log + 1] = "resume " .. state
        assert(not bb.broken)
      end,
    })
    local halters = {
      Halt = true,
      Reset = true,
      Reload = bt.Idle(),
      Restore = bt.Idle():Spawn():Save(),
      Tick = 1,
    }
    for method, argument in pairs(halters) do
      local agent = helpers.started(bt.Sequencer():Add(task):While("not afraid"))
      agent:Restore(agent:Save())
      helpers.expect(agent, "stop work halted")
      agent.blackboard.afraid = true
      if argument == true then
        agent[method](agent)
      else
        agent[method](agent, argument)
      end
      helpers.expect(agent, "resume work state, stop work halted")
    end
    local agent = helpers.started(task, { blackboard = { broken = true } })
    local log = agent.actor
    agent:Restore(agent:Save())
    raises(function()
      agent:Destroy()
    end, "assertion failed")
    equal(log, { "stop work halted", "resume work state", "stop work error" })
  end
)

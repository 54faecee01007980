-- The module with each of Lua's allocations, and the engine's, failing in turn.
package.cpath = os.getenv("TICKWOOD_BUILD") .. "/?.so;" .. package.cpath
local starve = require("tests.hardening.allocator")
-- LuaJIT's compiler does not survive a failed allocation of its own.
if rawget(_G, "jit") then
  rawget(_G, "jit").off()
end

local bt = require("tickwood")
local random_tree = require("support.random_tree")
local spec = require("support.spec")

local SEEDS = tonumber(os.getenv("TICKWOOD_SEEDS")) or 3

-- Lua 5.4 answers one refusal with a full collection and a second try, which tests the anchors.
local REFUSALS = { 1, 2, 1000000 }

local function engine_bytes()
  for _ = 1, 4 do
    collectgarbage()
  end
  return bt.Memory()
end

-- `prepare(seed)` returns the function to starve, and a check to run afterwards.
local function starve_each(prepare)
  local errors = 0
  local function attempt(seed, granted, refusals)
    local body, check = prepare(seed)
    local refused, message = starve(granted, refusals, body)
    local place = ("seed %d, %d granted, %d refused: "):format(seed, granted, refusals)
    if message then
      errors = errors + 1
      assert(refused and message:find("memory"), place .. message)
    end
    local ok, fault = pcall(check, message ~= nil)
    assert(ok, place .. tostring(fault))
    return refused
  end

  local before = engine_bytes()
  for seed = 1, SEEDS do
    for _, refusals in ipairs(REFUSALS) do
      local granted = 0
      while attempt(seed, granted, refusals) do
        granted = granted + 1
      end
    end
  end
  assert(errors > 0, "no failure was reported")
  spec.equal(engine_bytes(), before, "the engine's bytes")
end

local function new_tree(seed)
  local tree = random_tree.new(seed, { depth = 2, declared = seed % 2 == 0 })
  return tree.keys and tree:Keys({ bag = "table", word = "string" }) or tree
end

local function spawn(tree, world)
  local options = { seed = 1, name = "starved", blackboard = { bag = {}, word = "elm" } }
  return world:Spawn(tree, random_tree.actor(), options)
end

local function new_world()
  return bt.World({ blackboard = random_tree.values() })
end

local function run(agent, seed, count)
  local seen = {}
  for index, frame in ipairs(random_tree.inputs(seed, count)) do
    random_tree.apply(frame, agent)
    agent:Tick(frame.dt)
    seen[index] = random_tree.observe(agent)
  end
  return seen
end

local function assert_usable(agent, seed)
  agent:Reset()
  spec.equal(agent:Running(), {})
  run(agent, seed, 3)
  spec.equal(agent.blackboard.word, "elm")
  agent:Destroy()
end

spec.test("a tree whose first spawn failed still runs as it should", function()
  local expected = {}
  starve_each(function(seed)
    expected[seed] = expected[seed] or run(spawn(new_tree(seed), new_world()), seed, 3)
    local tree, world = new_tree(seed), new_world()
    return function()
      spawn(tree, world)
    end, function(failed)
      spec.equal(world:Count(), failed and 0 or 1)
      spec.equal(run(spawn(tree, world), seed, 3), expected[seed])
    end
  end)
end)

spec.test("an agent is usable after a failure in any tick, write, event or halt", function()
  starve_each(function(seed)
    local world = new_world()
    local agent, frames = spawn(new_tree(seed), world), random_tree.inputs(seed, 6)
    return function()
      agent.blackboard:Watch("bag", function() end)
      for index, frame in ipairs(frames) do
        random_tree.apply(frame, agent)
        agent.blackboard.bag = { index }
        world:Send("gift", {})
        local ticked = index % 2 == 0 and world or agent
        ticked:Tick(frame.dt)
      end
      agent:Halt()
    end, function()
      assert_usable(agent, seed)
    end
  end)
end)

spec.test("an agent is usable after a failure in a reload", function()
  starve_each(function(seed)
    local agent = spawn(new_tree(seed), new_world())
    local edited = bt.Scope({ a = "b" }):Add(new_tree(seed))
    run(agent, seed, 2)
    local again = new_tree(seed)
    return function()
      agent:Reload(again)
      agent:Tick()
      agent:Reload(edited)
    end, function()
      assert_usable(agent, seed)
    end
  end)
end)

spec.test("a world is as it was, or else restored, after a failure in a save or restore", function()
  starve_each(function(seed)
    local world = new_world()
    local agent = spawn(new_tree(seed), world)
    agent.blackboard:SetParent(bt.Blackboard({ plan = {} }, world.blackboard))
    run(agent, seed, 2)
    local save = world:Save()
    agent.blackboard:SetParent(world.blackboard)
    run(agent, seed, 1)
    local before = world:Save()
    return function()
      agent:Save()
      world:Restore(save)
    end, function(failed)
      local after = world:Save()
      -- A Subtree is asked for its tree once the rest is restored, and is halted if that fails.
      local may_be_partial = failed and agent:Draw():find("Subtree", 1, true)
      assert(after == save or failed and after == before or may_be_partial, "it is neither")
      assert_usable(agent, seed)
    end
  end)
end)

spec.test("a failure while tracing or reading a trace leaves the agent usable", function()
  starve_each(function(seed)
    local agent = spawn(new_tree(seed), new_world())
    return function()
      agent:Trace(true)
      agent:Tick()
      agent:History()
    end, function()
      assert_usable(agent, seed)
    end
  end)
end)

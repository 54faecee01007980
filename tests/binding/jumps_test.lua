-- The short ways through nests of sequencers and selectors: the engine's jumps. A traced agent
-- takes none, so it shows what should happen.
local bt = require("tickwood")
local core = require("tickwood.core")
local random_tree = require("support.random_tree")
local spec = require("support.spec")

local CHAINS = { "ReactiveSelector", "ReactiveSequencer", "Selector", "Sequencer" }
local USUAL = {
  Condition = { false, false, true, 7, "failure", "success" },
  Action = { true, false, "running", "running", "success", "failure" },
  Do = { true, false, "running" },
}
local ODD = { "error", "running", "path", 0 }

local function statuses(agent)
  local list = {}
  for number = 1, #core.outline(core.program(agent)) do
    list[number] = core.status(agent, number)
  end
  return table.concat(list, " ")
end

local MEDDLES = {
  function(actor)
    table.insert(actor.log, statuses(bt.Self()))
  end,
  function()
    bt.Self():Halt()
  end,
  function()
    bt.Self():Reset()
  end,
  function(actor)
    bt.Self():Reload(actor.tree)
  end,
  function()
    error("planned fault")
  end,
  function(actor)
    table.insert(actor.log, actor.other and actor.other:Tick() or "alone")
  end,
}

local function make_leaf(random, name)
  local kind = random:pick({ "Condition", "Condition", "Action", "Action", "Do" })
  local function answer(actor)
    table.insert(actor.log, name)
    if actor.random:percent(3) then
      actor.random:pick(MEDDLES)(actor)
    end
    return actor.random:pick(actor.random:percent(1) and ODD or USUAL[kind])
  end
  local function with_everything(actor, bb, dt)
    bb.sum = (bb.sum or 0) + dt
    return answer(actor)
  end
  return bt[kind](name, random:percent(10) and with_everything or answer)
end

local function make_tree(random, name, depth)
  if depth == 0 or depth < 3 and random:percent(35) then
    local leaf = make_leaf(random, name)
    return random:percent(5) and bt.Inverter():Add(leaf) or leaf
  end
  local chain = bt[random:pick(CHAINS)](name)
  for index = 1, random:pick({ 1, 2, 3, 4, 5 }) do
    chain:Add(make_tree(random, name .. index, depth - 1))
  end
  return chain
end

local function spawn(tree, seed, traced, log)
  local actor = { tree = tree, log = log, random = random_tree.random(seed) }
  local agent = tree:Spawn(actor, {
    on_error = function(_, message)
      table.insert(log, message:match("[^\n]*"))
    end,
  })
  agent:Trace(traced)
  return agent, actor
end

local function play(tree, seed, traced)
  local log = {}
  local agent, actor = spawn(tree, seed, traced, log)
  actor.other = spawn(tree, seed + 1000, traced, log)
  for _ = 1, 60 do
    table.insert(log, agent:Tick(0.5))
    table.insert(log, statuses(agent) .. " " .. tostring(agent.blackboard.sum))
  end
  return log
end

spec.test("jumps change no call, status or error, whatever a leaf does", function()
  for seed = 1, tonumber(os.getenv("TICKWOOD_SEEDS")) or 300 do
    local tree = make_tree(random_tree.random(seed), "n", 3)
    local expected, actual = play(tree, seed, true), play(tree, seed, false)
    for line = 1, math.max(#expected, #actual) do
      spec.equal(actual[line], expected[line], ("seed %d, line %d"):format(seed, line))
    end
  end
end)

spec.test("a long run of leaves is called in order", function()
  local tree, called, expected = bt.Sequencer(), {}, {}
  for index = 1, 100 do
    expected[index] = index
    tree:Add(bt.Do(function()
      table.insert(called, index)
    end))
  end
  spec.equal(tree:Spawn():Tick(), bt.SUCCESS)
  spec.equal(called, expected)
end)

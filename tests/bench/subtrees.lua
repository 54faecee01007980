-- What it costs to start a Subtree that has run before, beside a Spawn of the same tree.
local bt = require("tickwood")

local ROUNDS, STARTS = 7, 20000

local function chair(width)
  local tree = bt.Selector()
  for _ = 1, width do
    tree:Add(bt.Cooldown(0):Add(bt.Succeed()))
  end
  return tree
end

local function seconds(body)
  collectgarbage()
  local began = os.clock()
  for turn = 1, STARTS do
    body(turn)
  end
  return os.clock() - began
end

local function median_ratio(body, base)
  local ratios = {}
  for round = 1, ROUNDS do
    ratios[round] = seconds(body) / seconds(base)
  end
  table.sort(ratios)
  return ratios[(ROUNDS + 1) / 2]
end

print("A Subtree's start and first tick, as times a Spawn and first tick")
for _, width in ipairs({ 10, 100 }) do
  local trees, pick = { chair(width), chair(width) }, 1
  local agent = bt.Subtree(function()
    return trees[pick]
  end):Spawn()
  local function spawn()
    trees[1]:Spawn():Tick()
  end
  local same = median_ratio(function()
    agent:Tick()
  end, spawn)
  local other = median_ratio(function(turn)
    pick = turn % 2 + 1
    agent:Tick()
  end, spawn)
  print(("  %3d nodes: the same tree %.2fx, another tree %.2fx"):format(2 * width + 1, same, other))
end

-- Runs an NPC whose whole tree is in miner.json. `tickwood run miner.json` runs it too.
local bt = require("tickwood")

local folder = arg[0]:match("^.*[/\\]") or ""
local miner = bt.Load(folder .. "miner.json"):Spawn()
local bb = miner.blackboard

local second = 0
while miner:Tick(1) == bt.RUNNING do
  second = second + 1
  local doing = miner:Running()[1]
  if doing then
    print(("%2d s: %s, with %d ore and %d gold"):format(second, doing, bb.ore, bb.gold))
  end
  if second == 3 then
    miner:Send("rumble")
  end
end
print(("The miner retires with %d gold."):format(bb.gold))

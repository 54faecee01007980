-- A turn-based boss: one tick is one turn. Usage: boss.lua [SEED]
local bt = require("tickwood")

local FULL_HEALTH = 200

local function move(name, damage)
  return bt.Do(name, function(_, bb)
    local turn = bt.Self():Time()
    print(("turn %2d, %3d hp: the dragon uses %s for %d"):format(turn, bb.hp, name, damage))
  end)
end

local dragon = bt.Selector("dragon")
  :Add(bt.Limiter(1):Add(move("Last Roar", 40)):When("hp <= max_hp / 10"))
  :Add(move("Inferno", 30):When("hp <= max_hp / 2"):Chance(0.4))
  :Add(bt.Cooldown(4):Add(move("Tail Sweep", 15)))
  :Add(bt.RandomSelector():Add(move("Claw", 8):Weight(2), move("Bite", 12)))

local boss = dragon:Spawn(nil, {
  blackboard = { hp = FULL_HEALTH, max_hp = FULL_HEALTH },
  seed = tonumber(arg[1]) or 1,
})

while boss.blackboard.hp > 0 do
  boss:Tick()
  boss.blackboard.hp = boss.blackboard.hp - 10
end
print("The dragon falls.")

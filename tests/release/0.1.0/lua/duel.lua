-- A game loop that gives each duellist the floor, and waits for their move to finish.
local bt = require("tickwood")

local FRAME = 1 / 60

local function move(name, seconds, damage)
  return bt.Coroutine(name, function(duellist)
    bt.Sleep(seconds) -- the animation
    duellist.foe.hp = duellist.foe.hp - damage
  end)
end

local function foe_is_weak(duellist)
  return duellist.foe.hp <= 4
end

local fencer = bt.Selector("move")
  :Add(move("finishing blow", 1.5, 4):When(foe_is_weak))
  :Add(bt.OnOffSelector():Add(move("thrust", 0.5, 2), move("lunge", 1, 3)))

local knight, rogue = { name = "knight", hp = 10 }, { name = "rogue", hp = 9 }
knight.foe, rogue.foe = rogue, knight
local acting, waiting = fencer:Spawn(knight), fencer:Spawn(rogue)

while acting.actor.hp > 0 do
  acting:Tick(FRAME)
  local action, frames = acting:Running()[1], 0
  while acting:Status(action) == bt.RUNNING do
    acting:Tick(FRAME)
    frames = frames + 1
  end

  local duellist = acting.actor
  print(("The %s's %s takes %d frames."):format(duellist.name, action, frames))
  print(("  The %s has %d hp left."):format(duellist.foe.name, duellist.foe.hp))
  acting, waiting = waiting, acting
end
print(("The %s wins."):format(waiting.actor.name))

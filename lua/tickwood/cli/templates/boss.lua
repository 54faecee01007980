-- A turn-based boss. One tick is one turn, so a Cooldown's seconds are turns.
local bt = require("tickwood")

local heal = bt.Do("heal", function(_boss, bb)
  bb.hp = bb.hp + 30
end)

-- With `step`, each child takes a turn of its own, which gives the player a warning.
local special = bt.Sequencer("special", { step = true })
  :Add(bt.Do("wind up", function(boss)
    boss:say("The ogre raises its club.")
  end))
  :Add(bt.Do("smash", function(boss)
    boss:hit("smashes", 40)
  end))

local function attack(name, verb, damage)
  return bt.Do(name, function(boss)
    boss:hit(verb, damage)
  end)
end

local ordinary = bt.RandomSelector("ordinary")
  :Add(attack("punch", "punches", 10):Weight(3))
  :Add(attack("kick", "kicks", 15):Weight(1))

return bt.Selector("boss")
  :Add(bt.Limiter(1):Add(heal):When("hp <= max_hp / 5"))
  :Add(bt.Cooldown(3):Add(special):When("hp <= max_hp / 2"):Chance(0.4))
  :Add(ordinary)

-- The cat's leaves. Its tree is cat.json: press F2 in the game to edit that.
local level = require("level")

local leaves = {}

-- Sets the keys thief, and distance in tiles.
function leaves.sniff(cat, bb)
  bb.thief = cat.game.thief
  bb.distance = level.distance(cat, bb.thief)
  return true
end

-- Walks to the place in the key named by "to", at "speed" tiles a second.
function leaves.go(cat, bb, dt, args)
  local place = bb[args.to or "basket"]
  return place ~= nil and (cat:walk(place, args.speed or 1, dt) or "running")
end

-- Makes a noise that the guards nearby will come to look at.
function leaves.meow(cat)
  cat.game:make_noise(cat)
  return true
end

return leaves

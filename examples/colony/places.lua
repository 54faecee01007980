-- A village: a stockade with one gate, the furniture inside, and a field outside.
local trees = require("colony.trees")

local function class(name, defaults)
  defaults.class, defaults.__index = name, defaults
  return defaults
end

local Village = class("Village", { WIDTH = 36, HEIGHT = 13, WALL = 18 })
local Bed = class("Bed", {})
local Stool = class("Stool", { behaviour = trees.Stool })
local Rocker = class("Rocker", { behaviour = trees.Rocker })

function Village.new(game, number)
  local left = (number - 1) * Village.WIDTH
  local function at(x, y)
    return { x = left + x, y = y }
  end
  local function piece(kind, x, y)
    return game:add(kind, at(x, y))
  end
  return game:add(Village, {
    game = game,
    number = number,
    left = left,
    food = 20,
    colonists = {},
    raiders = {},
    beds = { piece(Bed, 3, 2), piece(Bed, 5, 2), piece(Bed, 7, 2) },
    chairs = { piece(Rocker, 14, 3), piece(Stool, 14, 11) },
    shelter = at(3, 11),
    store = at(10, 7),
    gate = at(Village.WALL, 7),
    field = at(25, 4),
    road = at(33, 12),
  })
end

-- The corners of a walk, which passes through the gate if the wall is in the way.
function Village:route(from, to)
  local goal, gate = { x = to.x, y = to.y }, self.gate
  if (from.x < gate.x) == (to.x < gate.x) then
    return { goal }
  end
  return { { x = gate.x, y = gate.y }, goal }
end

return { Village = Village, Bed = Bed, Stool = Stool, Rocker = Rocker }

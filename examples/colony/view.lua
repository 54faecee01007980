-- Draws what the camera sees as lines of text, and beside it what the nearest people are doing.
local Village = require("colony.places").Village

local WIDTH = 40
local LEGEND = "c colonist  S soldier  A archer  r raider  = bed  h chair  $ store  + shelter"
local LOOKS = {
  Colonist = { "c", "1;36" },
  Soldier = { "S", "1;34" },
  Archer = { "A", "1;32" },
  Raider = { "r", "1;31" },
  Bed = { "=", "35" },
  Stool = { "h", "33" },
  Rocker = { "h", "33" },
  wall = { "#", "90" },
  crop = { '"', "32" },
  store = { "$", "1;33" },
  shelter = { "+", "1;32" },
}

local function nearest_people(game, camera)
  local list = {}
  for person in pairs(game.agents) do
    list[#list + 1] = person
  end
  table.sort(list, function(a, b)
    local near_a, near_b = math.abs(a.village.gate.x - camera), math.abs(b.village.gate.x - camera)
    return near_a < near_b or near_a == near_b and a.id < b.id
  end)
  return list
end

local function draw_village(village, put)
  for y = 1, Village.HEIGHT do
    for x = 1, Village.WALL do
      local is_edge = x == 1 or x == Village.WALL or y == 1 or y == Village.HEIGHT
      local is_gate = x == Village.WALL and math.abs(y - village.gate.y) <= 1
      if is_edge and not is_gate then
        put("wall", { x = village.left + x, y = y })
      end
    end
  end
  for plot = 0, 34 do
    put(
      "crop",
      { x = village.field.x - 3 + plot % 7, y = village.field.y - 2 + math.floor(plot / 7) }
    )
  end
  put("store", village.store)
  put("shelter", village.shelter)
  for _, pieces in ipairs({ village.beds, village.chairs }) do
    for _, piece in ipairs(pieces) do
      put(piece.class, piece)
    end
  end
end

local function describe(person, agent)
  local doing = person.stun > 0 and "stunned" or agent:Running()[1] or ""
  local rate = agent:Interval() == 0 and "" or ("every %g s"):format(agent:Interval())
  return ("  %-12s%3d %-11s %s"):format(person.name, math.ceil(person.hp), doing, rate)
end

return function(game, in_colour)
  local camera, rows = game:camera(), {}
  for y = 1, Village.HEIGHT do
    rows[y] = {}
    for x = 1, WIDTH do
      rows[y][x] = " "
    end
  end
  local function put(look, place)
    local x, y =
      math.floor(place.x + 0.5) - math.floor(camera - WIDTH / 2), math.floor(place.y + 0.5)
    local glyph, colour = LOOKS[look][1], LOOKS[look][2]
    if rows[y][x] then
      rows[y][x] = in_colour and ("\27[%sm%s\27[0m"):format(colour, glyph) or glyph
    end
  end
  for _, village in ipairs(game.villages) do
    draw_village(village, put)
  end
  local crowd = nearest_people(game, camera)
  for _, person in ipairs(crowd) do
    put(person.class, person)
  end

  local lines = { ("Tickwood: colony   %.1f s, %d people"):format(game.frame * game.FRAME, #crowd) }
  for y, row in ipairs(rows) do
    local person = crowd[y]
    local line = table.concat(row) .. (person and describe(person, game.agents[person]) or "")
    lines[#lines + 1] = line:gsub(" +$", "")
  end
  lines[#lines + 1] = LEGEND
  for _, line in ipairs(game.story) do
    lines[#lines + 1] = line
  end
  return lines
end

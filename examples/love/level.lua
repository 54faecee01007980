-- The map, and its geometry. Distances are in tiles.
local level = {}

-- # wall, o crate, * gem, @ the way in and out
level.map = {
  "##############################",
  "#......#..............#......#",
  "#.*....#..............#....*.#",
  "#.........oo......oo.........#",
  "#.........oo......oo.........#",
  "#......#..............#......#",
  "###..###....##..##....###..###",
  "#...........#....#...........#",
  "#...........#.*..#...........#",
  "#...........#....#...........#",
  "#..oo.......######.......oo..#",
  "#..oo....................oo..#",
  "#............................#",
  "######..###........###..######",
  "#.........#...oo...#.........#",
  "#.@.......#........#.......*.#",
  "##############################",
}

-- Tile 1 reaches from 0.5 to 1.5, so that whole numbers are the centres of tiles.
local function round(value)
  return math.floor(value + 0.5)
end

function level.is_open(x, y)
  local column = round(x)
  return (level.map[round(y)] or ""):sub(column, column):find("[.*@]") ~= nil
end

function level.find(mark)
  local places = {}
  for y, row in ipairs(level.map) do
    for x in row:gmatch("()%" .. mark) do
      places[#places + 1] = { x = x, y = y }
    end
  end
  return places
end

function level.distance(from, to)
  return math.sqrt((to.x - from.x) ^ 2 + (to.y - from.y) ^ 2)
end

function level.angle(from, to)
  return math.atan2(to.y - from.y, to.x - from.x)
end

function level.ahead(from, angle, distance)
  return { x = from.x + math.cos(angle) * distance, y = from.y + math.sin(angle) * distance }
end

-- How far one can see in a direction, up to `limit`.
function level.reach(from, angle, limit)
  local dx, dy = math.cos(angle), math.sin(angle)
  for length = 0.04, limit, 0.04 do
    if not level.is_open(from.x + dx * length, from.y + dy * length) then
      return length - 0.04
    end
  end
  return limit
end

local STEPS =
  { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 }, { 1, 1 }, { 1, -1 }, { -1, 1 }, { -1, -1 } }

local function tile_of(place)
  return round(place.y) * 100 + round(place.x)
end

-- Where to head next on a shortest way, found by spreading out from the goal.
function level.waypoint(from, goal)
  local queue = { { x = round(goal.x), y = round(goal.y) } }
  local start, onward = tile_of(from), { [tile_of(goal)] = goal }
  for _, at in ipairs(queue) do
    if onward[start] then
      break
    end
    for _, step in ipairs(STEPS) do
      local to = { x = at.x + step[1], y = at.y + step[2] }
      local is_clear = level.is_open(to.x, at.y) and level.is_open(at.x, to.y)
      if not onward[tile_of(to)] and is_clear and level.is_open(to.x, to.y) then
        onward[tile_of(to)], queue[#queue + 1] = at, to
      end
    end
  end
  return onward[start] or from
end

return level

-- The picture. It only reads the game.
local level = require("level")

local g = love.graphics
local TILE, WIDTH, HEIGHT, RAYS = 32, 960, 600, 48
local KEYS =
  "WASD sneak    Shift run    Space pebble    F5 save    F9 load    R restart    F1 debugger    F2 edit the cat"

local INK, DIM, PANEL = { 0.9, 0.93, 1 }, { 0.56, 0.62, 0.76 }, { 0.035, 0.045, 0.08 }
local CALM, WARY, ANGRY = { 0.62, 0.8, 1 }, { 1, 0.78, 0.3 }, { 1, 0.33, 0.3 }
local THIEF, GEM, CAT = { 0.35, 0.95, 0.7 }, { 0.9, 0.5, 1 }, { 1, 0.62, 0.3 }
local small, medium, large = g.newFont(12), g.newFont(16), g.newFont(34)
local fan = g.newMesh(RAYS + 2, "fan", "stream")

local function paint(color, alpha)
  g.setColor(color[1], color[2], color[3], alpha or 1)
end

local function pixels(place)
  return (place.x - 0.5) * TILE, (place.y - 0.5) * TILE
end

-- Light that fades with distance, and stops at walls.
local function shine(from, angle, spread, range, color, strength)
  local x, y = pixels(from)
  fan:setVertex(1, x, y, 0, 0, 1, 1, 1, 1)
  for ray = 0, RAYS do
    local direction = angle + spread * (2 * ray / RAYS - 1)
    local reach = level.reach(from, direction, range)
    x, y = pixels(level.ahead(from, direction, reach + 0.05))
    -- A cone keeps a visible rim, since the player must know where it ends.
    fan:setVertex(ray + 2, x, y, 0, 0, 1, 1, 1, 1 - reach / range * (spread < 1 and 0.8 or 1))
  end
  paint(color, strength)
  g.setBlendMode("add")
  g.draw(fan)
  g.setBlendMode("alpha")
end

local function each_tile(draw_tile)
  for y, row in ipairs(level.map) do
    for x, mark in row:gmatch("()(.)") do
      draw_tile(mark, (x - 1) * TILE, (y - 1) * TILE, x, y)
    end
  end
end

local function draw_floor(_, left, top, x, y)
  local shade = 0.9 + 0.3 * love.math.noise(x * 0.7, y * 0.7)
  g.setColor(0.085 * shade, 0.105 * shade, 0.165 * shade)
  g.rectangle("fill", left, top, TILE - 1, TILE - 1)
end

local function draw_solid(mark, left, top, x, y)
  if mark == "#" then
    g.setColor(0.23, 0.27, 0.4)
    g.rectangle("fill", left, top, TILE, TILE)
    if level.is_open(x, y + 1) then
      g.setColor(0.155, 0.18, 0.29)
      g.rectangle("fill", left, top + TILE - 10, TILE, 10)
      g.setColor(0.36, 0.41, 0.57)
      g.rectangle("fill", left, top + TILE - 11, TILE, 1)
    end
  elseif mark == "o" then
    g.setColor(0.33, 0.24, 0.19)
    g.rectangle("fill", left + 1, top + 1, TILE - 2, TILE - 2, 3)
    g.setColor(0.2, 0.14, 0.12)
    g.rectangle("line", left + 5, top + 5, TILE - 10, TILE - 10)
    g.line(left + 5, top + 5, left + TILE - 5, top + TILE - 5)
  end
end

local function draw_gem(x, y)
  paint(GEM)
  g.polygon("fill", x - 9, y - 2, x - 5, y - 7, x + 5, y - 7, x + 9, y - 2, x, y + 9)
  paint(INK, 0.6)
  g.polygon("fill", x - 4, y - 2, x, y - 7, x + 4, y - 2, x, y + 9)
end

local function draw_person(person, color)
  g.push()
  g.translate(pixels(person))
  g.rotate(person.angle)
  paint(PANEL, 0.7)
  g.circle("fill", 0, 0, 12)
  g.setColor(color[1] * 0.6, color[2] * 0.6, color[3] * 0.6)
  g.ellipse("fill", -1, 0, 6, 11)
  g.rectangle("fill", 0, 3, 13, 4, 2)
  paint(color)
  g.circle("fill", 1, 0, 6)
  g.pop()
end

local function draw_cat(cat)
  g.push()
  g.translate(pixels(cat))
  g.rotate(cat.angle)
  paint(CAT)
  g.ellipse("fill", -2, 0, 7, 4)
  g.circle("fill", 6, 0, 4)
  g.polygon("fill", 4, -3, 5, -8, 9, -2)
  g.polygon("fill", 4, 3, 5, 8, 9, 2)
  g.line(-8, 0, -13, 1, -15, 5)
  g.pop()
end

-- Centred text on a dark plate.
local function label(text, font, color, x, y)
  local width, lines = font:getWrap(text, WIDTH - 120)
  paint(PANEL, 0.8)
  g.rectangle("fill", x - width / 2 - 6, y - 2, width + 12, #lines * font:getHeight() + 4, 5)
  paint(color)
  g.printf(text, font, math.floor(x - WIDTH / 2 + 60), math.floor(y), WIDTH - 120, "center")
end

local function mood(guard)
  local bb = guard.agent.blackboard
  if bb.alarm then
    return ANGRY, "! "
  end
  return bb.clue and WARY or CALM, bb.clue and "? " or ""
end

local function draw_scene(game)
  each_tile(draw_floor)
  shine(game.thief, 0, math.pi, 2, THIEF, 0.2)
  for _, gem in ipairs(game.gems) do
    shine(gem, 0, math.pi, 1.8, GEM, 0.3)
  end
  for _, guard in ipairs(game.guards) do
    shine(guard, guard.angle, guard.HALF_VIEW, guard.SIGHT, mood(guard), 0.5)
  end
  each_tile(draw_solid)

  local x, y = pixels(game.door)
  paint(THIEF, #game.gems == 0 and 1 or 0.45)
  g.rectangle("line", x - 15, y - 14, 30, 28, 4)
  g.printf("exit", small, x - 15, y - 7, 30, "center")
  for _, gem in ipairs(game.gems) do
    x, y = pixels(gem)
    draw_gem(x, y + 2 * math.sin(love.timer.getTime() * 3 + x))
  end
  for _, noise in ipairs(game.noises) do
    x, y = pixels(noise)
    paint(WARY, 1 - noise.age / 0.6)
    g.circle("fill", x, y, 3)
    g.circle("line", x, y, noise.radius * TILE * math.sqrt(noise.age / 0.6))
  end
  draw_person(game.thief, THIEF)
  draw_cat(game.cat)
  x, y = pixels(game.cat)
  label(game.cat.agent:Running()[1] or "...", small, CAT, x, y - 28)
  for _, guard in ipairs(game.guards) do
    local color, sign = mood(guard)
    draw_person(guard, color)
    local doing = guard.agent:Running()[1] or "..."
    x, y = pixels(guard)
    label(sign .. doing, small, color, x, y - 32)
  end
end

local function draw_panel(game, notice)
  local alarm, total = game.world.blackboard.alarm, #level.find("*")
  paint(alarm and ANGRY or CALM)
  g.print(alarm and "ALARM" or "All quiet", medium, 20, 562)
  draw_gem(134, 571)
  paint(INK)
  g.print(("%d / %d"):format(total - #game.gems, total), medium, 152, 562)
  paint(DIM)
  g.printf(KEYS, small, 0, 565, WIDTH - 20, "right")

  local outcome = game:outcome()
  if outcome then
    label(outcome == "caught" and "Caught!" or "You got away!", large, INK, WIDTH / 2, 230)
    label("R starts again, and F9 loads", medium, DIM, WIDTH / 2, 282)
  elseif game.world:Paused() then
    label("Paused by the debugger", medium, WARY, WIDTH / 2, 260)
  end
  if notice.seconds > 0 then
    local text = notice.text:gsub("\nstack traceback:.*", "")
    label(text, medium, notice.is_fault and ANGRY or INK, WIDTH / 2, 4)
  end
end

return function(game, notice)
  local scale = math.min(g.getWidth() / WIDTH, g.getHeight() / HEIGHT)
  g.clear(PANEL)
  g.translate((g.getWidth() - WIDTH * scale) / 2, (g.getHeight() - HEIGHT * scale) / 2)
  g.scale(scale)
  g.setLineWidth(2)
  draw_scene(game)
  draw_panel(game, notice)
end

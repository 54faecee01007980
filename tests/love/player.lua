-- Takes the place of LÖVE's main loop. Keys come through the X server, as a person's would, but
-- frames are stepped here at a fixed dt, so that a slow machine plays the same game.
local Game = require("game")

local player = { DT = 1 / 60 }
local PATIENCE_SECONDS = 30

-- The game keeps these to itself, so they are noted as it passes them on.
local new = Game.new
function Game.new(...)
  player.game = new(...)
  return player.game
end

local printf = love.graphics.printf
function love.graphics.printf(text, ...)
  player.texts[#player.texts + 1] = text
  printf(text, ...)
end

function love.system.openURL(url)
  player.opened = url
end

local function pump()
  love.event.pump()
  for name, a, b, c, d, e, f in love.event.poll() do
    love.handlers[name](a, b, c, d, e, f)
  end
end

local function wait_for(what, done)
  local deadline = love.timer.getTime() + PATIENCE_SECONDS
  repeat
    assert(love.timer.getTime() < deadline, "waited in vain for " .. what)
    love.timer.sleep(0.002)
    pump()
  until done()
end

local X_NAMES = { lshift = "Shift_L", f1 = "F1", f2 = "F2", f5 = "F5", f9 = "F9" }

local function set_key(key, is_down)
  os.execute(("xdotool %s %s"):format(is_down and "keydown" or "keyup", X_NAMES[key] or key))
  wait_for("the key " .. key, function()
    return love.keyboard.isDown(key) == is_down
  end)
end

function player.press(key)
  set_key(key, true)
  set_key(key, false)
end

-- Plays for that long, or until `done`, and returns whether it was.
function player.play(seconds, done)
  for _ = 1, math.floor(seconds / player.DT + 0.5) do
    love.update(player.DT)
    if done and done() then
      return true
    end
  end
  return false
end

-- The same, with keys such as "lshift d" held.
function player.hold(keys, seconds, done)
  for key in keys:gmatch("%S+") do
    set_key(key, true)
  end
  local was_done = player.play(seconds, done)
  for key in keys:gmatch("%S+") do
    set_key(key, false)
  end
  return was_done
end

-- Draws a frame, and returns its centred texts and its pixels.
function player.look(picture_name)
  local pixels
  player.texts = {}
  love.graphics.origin()
  love.draw()
  love.graphics.captureScreenshot(function(image)
    pixels = image
  end)
  love.graphics.present()
  local folder = os.getenv("TICKWOOD_SCREENSHOTS")
  if folder and picture_name then
    local file = assert(io.open(("%s/%s.png"):format(folder, picture_name), "wb"))
    file:write(pixels:encode("png"):getString())
    file:close()
  end
  return table.concat(player.texts, "\n"), pixels
end

function love.errorhandler(message)
  print(debug.traceback(message))
  os.exit(1)
end

function love.run()
  wait_for("the keyboard's focus", love.window.hasFocus)
  love.load()
  local tests = os.getenv("TICKWOOD_SOURCE") .. "/tests/"
  rawset(_G, "arg", { tests .. "love/stealth_test.lua", love.arg.parseGameArguments(arg)[1] })
  dofile(tests .. "support/run.lua")
end

return player

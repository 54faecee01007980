-- Night Watch: take the gems and get back out. Play it with scripts/love; docs/love.md is its guide.
local Game = require("game")
local bt = require("tickwood")
local cat_leaves = require("cat")
local draw = require("draw")

local BRAIN, CAT, QUICK_SAVE = "brain.lua", "cat.json", "quick.save"

local game, cat_tree, beginning, debugger
local brain_text, brain_timer = nil, 0
local notice = { text = "", seconds = 0 }

local function tell(text, is_fault)
  if is_fault and text ~= notice.text then
    print(text)
  end
  notice.text, notice.is_fault, notice.seconds = text, is_fault, is_fault and 10 or 3
end

-- A broken edit or a damaged save must not end the game. The action returns what to say.
local function try(action)
  local ok, message = pcall(action)
  if message then
    tell(tostring(message), not ok)
  end
end

local function load_brain()
  brain_text = love.filesystem.read(BRAIN)
  return love.filesystem.load(BRAIN)()
end

local function reload_if_edited()
  if love.filesystem.read(BRAIN) ~= brain_text then
    game:reload(load_brain())
    return "Reloaded " .. BRAIN
  end
end

function love.load()
  cat_tree = bt.Parse((love.filesystem.read(CAT)), cat_leaves)
  game = Game.new(load_brain(), cat_tree, function(_, message)
    tell(message, true)
  end)
  beginning = game:save()
  tell("Take the gems, and get back to the door")
end

-- The debugger pauses only the world, so the rest of the game asks.
local function is_playing()
  return not game.world:Paused() and not game:outcome()
end

local function held(...)
  return love.keyboard.isScancodeDown(...) and 1 or 0
end

function love.update(dt)
  notice.seconds, brain_timer = notice.seconds - dt, brain_timer + dt
  if brain_timer > 0.25 then
    brain_timer = 0
    try(reload_if_edited)
  end
  if debugger then
    debugger:Poll()
  end
  if is_playing() then
    local dx, dy = held("d", "right") - held("a", "left"), held("s", "down") - held("w", "up")
    game:update(math.min(dt, 0.05), dx, dy, held("lshift", "rshift") == 1)
  end
end

function love.draw()
  draw(game, notice)
end

local keys = { escape = love.event.quit }

function keys.space()
  if is_playing() then
    game:throw_pebble()
  end
end

function keys.r()
  game:restore(beginning)
end

function keys.f5()
  assert(love.filesystem.write(QUICK_SAVE, game:save()))
  return "Saved"
end

function keys.f9()
  local text = love.filesystem.read(QUICK_SAVE)
  if not text then
    return "Nothing is saved yet: press F5"
  end
  game:restore(text)
  return "Loaded"
end

local function serve()
  local cat =
    { path = love.filesystem.getSource() .. "/" .. CAT, leaves = cat_leaves, tree = cat_tree }
  -- A file inside a .love archive cannot be edited.
  local edit = not love.filesystem.isFused() and not cat.path:find("%.love/") and { cat } or nil
  debugger = debugger or require("tickwood.debugger").Serve(game.world, { edit = edit })
  return debugger
end

local function browse(what, url)
  local text = ("The %s is at %s"):format(what, url)
  print(text)
  love.system.openURL(url)
  return text
end

function keys.f1()
  return browse("debugger", serve().url)
end

function keys.f2()
  return browse("editor", assert(serve().editor_url, "Unpack the game to edit its cat"))
end

function love.keypressed(key)
  if keys[key] then
    try(keys[key])
  end
end

-- A colony under raids: scripts/run examples/colony/main.lua [SEED]
-- On a terminal it plays until Ctrl-C. Otherwise it draws the end of one minute.
-- It quick-saves after 20 seconds, and ten seconds later quick-loads, once.
package.path = (arg[0]:match("^(.*[/\\])") or "") .. "../?.lua;" .. package.path
local Game = require("colony.game")
local saves = require("colony.saves")
local view = require("colony.view")

local game = Game.new(3, math.floor(tonumber(arg[1]) or 1))
local quick_save, note

local function advance()
  game:step()
  if game.frame == 200 and not quick_save then
    quick_save = saves.save(game)
    note = ("Quick-saved at 20 s, in %d characters."):format(#quick_save)
  elseif game.frame == 300 and quick_save ~= "loaded" then
    saves.load(game, quick_save)
    quick_save, note = "loaded", "Quick-loaded at 30 s, and went on from 20 s."
  end
end

local function shell(command)
  local result = os.execute(command)
  return result == true or result == 0
end

local function animate()
  local in_colour = (os.getenv("NO_COLOR") or "") == ""
  repeat
    advance()
    local lines = view(game, in_colour)
    lines[#lines + 1] = note or "Ctrl-C ends it."
    io.write("\27[H", table.concat(lines, "\27[K\n"), "\27[J")
    io.flush()
  until not shell("sleep " .. Game.FRAME)
end

if package.config:sub(1, 1) == "/" and shell("test -t 1") then
  io.write("\27[?1049h\27[?25l")
  local ok, message = pcall(animate)
  io.write("\27[?25h\27[?1049l")
  -- Ctrl-C ends the sleep, or else arrives as this error.
  if not ok and not tostring(message):find("interrupted!", 1, true) then
    error(message, 0)
  end
else
  while game.frame < 600 do
    advance()
  end
  print(table.concat(view(game, false), "\n") .. "\n" .. note)
end

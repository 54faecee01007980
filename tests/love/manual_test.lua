-- Follows docs/love.md in a folder outside the checkout.
local program = require("support.program")
local spec = require("support.spec")

local manual = program.read(program.source .. "/docs/love.md")
local main, shipped_path = manual:match("```lua fragment\n(.-)```.-```lua fragment\n(.-)```")

local WATCH_THE_CAT = [[
function love.run()
  for _ = 1, 210 do love.update(1 / 60) end
  love.draw()
  print(("the cat is at %.0f"):format(cat.x))
  os.exit(0)
end
function love.errorhandler(message) print(message) os.exit(1) end
]]

local function expect_cat_walks(text, prepare, game)
  local script = [[
    set -e; folder=$(mktemp -d); trap 'rm -r "$folder"' EXIT
    mkdir "$folder/mygame"; printf %%s %s >"$folder/mygame/main.lua"
    %s
    cd /; unset LUA_PATH LUA_CPATH WAYLAND_DISPLAY
    XDG_DATA_HOME=$folder xvfb-run --auto-servernum love "$folder/%s"
  ]]
  local conf =
    "\nprintf 'function love.conf(t) t.modules.audio = false end' >\"$folder/mygame/conf.lua\"\n"
  local output =
    program.shell(script:format(program.quote(text .. WATCH_THE_CAT), conf .. prepare, game))
  spec.contains(output, "the cat is at 700")
end

spec.test("a game finds the module that is installed in its own folder", function()
  local install = [[
    meson install -C "$TICKWOOD_BUILD" --no-rebuild --destdir "$folder/root"
    mv "$(dirname "$(find "$folder/root" -type d -name share)")" "$folder/mygame/vendor"
  ]]
  expect_cat_walks(main, install, "mygame")
end)

spec.test("a game in an archive finds the one-file module beside it", function()
  local build = ([[
    cd "$folder"; ln -s "$TICKWOOD_SOURCE/packaging" .
    %s
    cd mygame; python3 -m zipfile -c ../mygame.love *.lua
  ]]):format(manual:match("```sh\n(python3 .-)```"))
  expect_cat_walks(shipped_path .. main:match("local bt.*"), build, "mygame.love")
end)

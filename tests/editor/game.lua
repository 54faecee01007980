-- A game of AGENTS guards that offers FILE for editing. It prints each leaf that the first starts.
local bt = require("tickwood")

local path, agents = arg[1], tonumber(arg[2] or 2)

local function noting(name, status)
  return {
    start = function(guard)
      if guard.number == 1 then
        print(name)
      end
    end,
    tick = function()
      return status
    end,
  }
end

local leaves = {
  wake = noting("wake", true),
  walk = noting("walk", bt.RUNNING),
  run = noting("run", bt.RUNNING),
}
local world, tree = bt.World(), bt.Load(path, leaves)
for number = 1, agents do
  world:Spawn(
    tree,
    { number = number },
    { name = "guard " .. number, blackboard = { stamina = 9 } }
  )
end
world:Spawn(bt.Repeater():Name("weather"):Add(bt.Wait(1)))

local server = require("tickwood.debugger").Serve(world, { edit = { [path] = leaves } })
io.stdout:setvbuf("line")
print(server.editor_url)
local now, deadline = require("tickwood.http").now, os.time() + 600
while os.time() < deadline do
  local due = now() + 1 / 60
  world:Tick(1 / 60)
  server:Poll()
  require("tickwood.terminal").sleep(math.max(0, due - now()))
end

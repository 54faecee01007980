-- The game of browser_test.js. It prints the debugger's address, and ends when `hp` is 0.
local debugger = require("tickwood.debugger") -- A submodule may come first.
local bt = require("tickwood")

local tree = bt.Parse(
  [[<root BTCPP_format="4"><BehaviorTree ID="guard"><ReactiveFallback>
  <Stay name="flee" _skipIf="hp > 25"/> <Stay name="patrol"/>
</ReactiveFallback></BehaviorTree></root>]],
  { Stay = bt.Idle() }
)
local world = bt.World()
local guard = world:Spawn(tree, nil, { blackboard = { hp = 100 } })
local server = debugger.Serve(world)
print(server.url)
io.stdout:flush()

local deadline = os.time() + 300
while guard.blackboard.hp > 0 and os.time() < deadline do
  world:Tick(0.02)
  server:Poll(0.02)
end
print("the guard has fallen")
server:Close()

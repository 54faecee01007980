-- Plays each tree file, and prints what a game could see of it.
local bt = require("tickwood")

local folder = arg[0]:match("^.*[/\\]") or ""
for _, name in ipairs({ "behavior3.json", "btcpp.xml", "editor.json", "editor_lua.json" }) do
  print(name)
  local function leaf()
    print("  a leaf is called")
    return true
  end
  local tree = bt.Load(folder .. name, { A = leaf, C = leaf })
  local agent = tree:Spawn(nil, { seed = 1, blackboard = { t = {} } })
  for _ = 1, 4 do
    print("  " .. agent:Tick(0.5))
  end
  local keys = agent.blackboard:Keys()
  table.sort(keys)
  print("  keys: " .. table.concat(keys, " "))
end

local shell = require("tools.shell")
local spec = require("support.spec")

local TREE = [[<root BTCPP_format="4">
<BehaviorTree ID="Other"><AlwaysFailure/></BehaviorTree>
<BehaviorTree ID="Main"><Sequence><greet/><unknown/></Sequence></BehaviorTree></root>]]

for _, case in ipairs(dofile(os.getenv("TICKWOOD_SOURCE") .. "/tests/release/0.1.0/commands.lua")) do
  local code, line, part, module = case[1], "tickwood " .. case[2], case[3], case[4]
  shell.test(line, function(folder)
    folder:run("tickwood new chase")
    folder:write("tree.xml", TREE)
    folder:write("leaves.lua", 'return { greet = function() print("greeted") return true end }')
    folder:write("leaf.lua", 'return require("tickwood").Succeed()')
    local out, err = folder:run(line, code)
    spec.contains(out .. err, part)
  end, { module })
end

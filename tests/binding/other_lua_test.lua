-- Run by the Lua that the module was not built for.
local spec = require("support.spec")

spec.test("the_wrong_lua_is_told_how_to_build_the_module", function()
  spec.raises(function()
    require("tickwood.core")
  end, "was built for", "-Dlua=")
end)

-- The text of each generated file, by its path.
local types = require("generators.types")

return {
  ["lua/tickwood/types/constructors.lua"] = types.constructors(),
  ["lua/tickwood/types/modifiers.lua"] = types.modifiers(),
  ["lua/json/tree.schema.json"] = require("generators.schema"),
}

-- The jobs of the benchmark of growth, at a size that takes no time.
local spec = require("support.spec")

for _, operation in ipairs(require("bench.operations")) do
  spec.test(operation.name .. " runs", function()
    operation.prepare(20)()
  end)
end

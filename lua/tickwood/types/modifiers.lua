---@meta
-- Written by scripts/generate from tree/kinds.lua. For editors only, and never loaded.

---@class tickwood.Modifiers
local Node = {}

---Returns a copy that starts only if the test holds.
---@param test tickwood.Test
---@return tickwood.Node
function Node:When(test) end

---Returns a copy that starts with probability `p`. With `seconds`, a draw holds that long.
---@param p tickwood.Number
---@param seconds? tickwood.Seconds
---@return tickwood.Node
function Node:Chance(p, seconds) end

---Returns a copy that is halted, and fails, as soon as the test does not hold.
---@param test tickwood.Test
---@return tickwood.Node
function Node:While(test) end

---Returns a copy that stands still, with its timers, while the test holds.
---@param test tickwood.Test
---@return tickwood.Node
function Node:PauseWhile(test) end

---Returns a copy with this weight in a random composite.
---@param w tickwood.Number
---@return tickwood.Node
function Node:Weight(w) end

---Returns a copy with this score in a PrioritySelector.
---@param v tickwood.Number
---@return tickwood.Node
function Node:Priority(v) end

---Returns a copy that runs on to its end when the tree halts it.
---@return tickwood.Node
function Node:Uninterruptible() end

---Returns a copy that runs `cleanup` to its end when the tree halts it.
---@param cleanup tickwood.Child
---@return tickwood.Node
function Node:OnHalt(cleanup) end

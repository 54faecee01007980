---@meta
-- For work on Tickwood itself. It is not installed, since it would hide a user's misspelt method.

---The private fields of a node, which docs/architecture.md lists.
---@class (partial) tickwood.Node
---@field [string] any

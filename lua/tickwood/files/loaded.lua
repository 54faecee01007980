-- Remembers which nodes came from which file, so that the editor can load them again.
local loaded = {}

---A root's `loaded` field, which its copies share.
---@class tickwood.Loaded
---@field path string
---@field leaves table
---@field options tickwood.LoadOptions
---@field name? string What the file gave it; a copy may have another name, and more of the rest.
---@field modifiers integer
---@field children integer

---The roots that are still in use.
---@type table<tickwood.Node, boolean>
loaded.roots = setmetatable({}, { __mode = "k" })

---@param node tickwood.Node
---@param path string
---@param leaves table
---@param options tickwood.LoadOptions
function loaded.note(node, path, leaves, options)
  node.loaded = {
    path = path,
    leaves = leaves,
    options = options,
    name = node.name,
    modifiers = #node.modifiers,
    children = #node.children,
  }
  loaded.roots[node] = true
end

return loaded

-- Runs each block of the manual that is marked `lua`; one marked `lua fragment` is left alone.
-- If a block has `-- prints: text` comments, they are its whole output, a line each.
local bt = require("tickwood")
local kinds = require("tickwood.tree.kinds")
local program = require("support.program")
local spec = require("support.spec")

local function blocks(page)
  local found, open, number = {}, nil, 0
  for line in (page .. "\n"):gmatch("(.-)\r?\n") do
    number = number + 1
    local language = line:match("^%s*```%s*(.-)%s*$")
    if language and open then
      found[#found + 1], open = open, nil
    elseif language then
      open = { language = language, line = number, text = "" }
    elseif open then
      open.text = open.text .. line .. "\n"
    end
  end
  assert(not open, "a block of code is never closed")
  return found
end

local function check(text)
  local expected = ""
  for line in text:gmatch("%-%- prints: ?([^\n]*\n)") do
    expected = expected .. line
  end
  local output = program.run_text(text)
  if expected ~= "" then
    -- `print` separates its values with tabs, which a page shows as spaces.
    spec.equal((output:gsub("\t", " ")), (expected:gsub("\t", " ")))
  end
end

local listing = "cd %s && find . docs -maxdepth 1 -name README.md -o -path 'docs/*.md' | sort"
for path in program.shell(listing:format(program.quote(program.source))):gmatch("[^\n]+") do
  for _, block in ipairs(blocks(program.read(program.source .. "/" .. path))) do
    if block.language == "lua" then
      spec.test(("%s:%d runs and prints what it says"):format(path, block.line), function()
        check(block.text)
      end)
    end
  end
end

spec.test("each C block of the page on the C API is part of an example", function()
  local function without_indents(text)
    return (("\n" .. text):gsub("\n +", "\n"))
  end
  local folder = program.quote(program.source .. "/examples/c")
  local sources = without_indents(program.shell(("cat %s/*.c %s/*/*.c"):format(folder, folder)))
  local count = 0
  for _, block in ipairs(blocks(program.read(program.source .. "/docs/c-api.md"))) do
    if block.language == "c" then
      count = count + 1
      local found = sources:find(without_indents(block.text), 1, true)
      assert(found, ("docs/c-api.md:%d is in no example"):format(block.line))
    end
  end
  assert(count > 0)
end)

spec.test("a block that fails, or prints something else, is caught", function()
  check("print(1, 'it\\'s') -- prints: 1 it's\n")
  spec.raises(function()
    check("print(1) -- prints: 2\n")
  end, "expected")
  spec.raises(function()
    check("error('broken')\n")
  end, "broken")
end)

spec.test("the reference gives every node and modifier a meaning, a halt and an example", function()
  local page = program.read(program.source .. "/docs/nodes.md") .. "\n## "
  local names = { "Name" }
  for name, value in pairs(bt) do
    names[#names + 1] = type(value) == "table" and value.Create and value.kind == name and name
      or nil
  end
  for name in pairs(kinds.modifiers) do
    names[#names + 1] = name
  end
  assert(#names > #kinds.list)
  for _, name in ipairs(names) do
    local entry = assert(page:match("\n### " .. name .. "\n(.-)\n##"), name .. " has no entry")
    spec.contains(entry, name .. "(", "On a halt:", "```lua\n", "-- prints:")
  end
end)

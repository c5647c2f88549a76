---Each file type with its extensions. Its grammar is the folder of that name in `grammar/`.
---@type table<string, string[]>
return {
  ispl = { 'ispl' },
}

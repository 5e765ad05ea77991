# A storage is ported to a flat tensor over the same memory. Any tensor on that memory may make it
# grow, so the helpers ask the memory for its size, and not the flat tensor.
- rule: tensor/call
  headers: aten_compat/storage.h
  rows:
    - prefix: THStorage_
      rows:
        - {old: new, params: "", returns: storage, aten: aten_compat::new_storage<$T>($D)}
        - {old: newWithSize, params: step, returns: resized storage, aten: "aten_compat::new_storage<$T>($D, $0)"}
        - returns: storage
          aten: aten_compat::list<$T>($D, $0*)
          rows:
            - {old: newWithSize1, params: real}
            - {old: newWithSize2, params: "real, real"}
            - {old: newWithSize3, params: "real, real, real"}
            - {old: newWithSize4, params: "real, real, real, real"}
        - {old: data, params: storage, returns: reals, aten: aten_compat::storage_data<$T>($0)}
        - {old: size, params: storage, returns: long, aten: aten_compat::storage_size($0)}
        - old: get
          params: storage, long
          returns: real
          forms:
            - {devices: cpu, aten: aten_compat::storage_element<$T>($0*)}
            - {devices: cuda, aten: "aten_compat::storage_of($0)[$1].item<$T>()"}
        - old: set
          params: storage, long, real
          forms:
            - {devices: cpu, aten: "aten_compat::storage_element<$T>($0, $1) = $2"}
            - {devices: cuda, aten: "aten_compat::storage_of($0)[$1].fill_($2)"}
        - {old: fill, params: "storage, real", aten: aten_compat::storage_of($0).fill_($1)}
        - {old: resize, params: "resized storage, size", aten: aten_compat::resize_storage($0*)}
        - {old: rawCopy, params: "storage, host reals", aten: "aten_compat::copy_from(aten_compat::storage_of($0), $1)"}
        - aten: aten_compat::copy_storage($0*)
          rows:
            - {old: copy, params: "storage, storage"}
            - {old: copyCPU, devices: cuda, params: "storage, host storage"}
            - {old: copyCuda, state: true, params: "storage, device storage"}
            - {prefix: THStorage_copy, old: Byte Char Short Int Long Half Float Double,
               params: "alike storage, alike host $N storage"}

    - prefix: THTensor_
      rows:
        - {old: storage, params: tensor, returns: storage, until: 2018-07, aten: aten_compat::storage_or_null($0)}
        - {old: storage, params: tensor, returns: storage, since: 2018-08, aten: aten_compat::storage_of($0)}
        - {old: setStorage, params: "dense resized tensor, storage?, dim, sizes?, sizes?", until: 2018-07,
           aten: aten_compat::set_storage($0*)}
        - {old: newWithStorage, params: "storage?, dim, sizes?, sizes?", returns: resized tensor,
           until: 2018-07, aten: "aten_compat::set_storage(aten_compat::empty<$T>($D), $0*)"}
        - forms:
            - {until: 2018-07, aten: aten_compat::set_storage($0*)}
            - {since: 2018-08, aten: aten_compat::set_strided($0*)}
          rows:
            - {old: setStorage1d, params: "dense resized tensor, storage?, dim, size, long"}
            - {old: setStorage2d, params: "dense resized tensor, storage?, dim, size, long, size, long"}
            - {old: setStorage3d, params: "dense resized tensor, storage?, dim, size, long, size, long, size, long"}
            - old: setStorage4d
              params: dense resized tensor, storage?, dim, size, long, size, long, size, long, size, long
        - returns: resized tensor
          forms:
            - {until: 2018-07, aten: "aten_compat::set_storage(aten_compat::empty<$T>($D), $0*)"}
            - {since: 2018-08, aten: "aten_compat::set_strided(aten_compat::empty<$T>($D), $0*)"}
          rows:
            - {old: newWithStorage1d, params: "storage?, dim, size, long"}
            - {old: newWithStorage2d, params: "storage?, dim, size, long, size, long"}
            - {old: newWithStorage3d, params: "storage?, dim, size, long, size, long, size, long"}
            - {old: newWithStorage4d, params: "storage?, dim, size, long, size, long, size, long, size, long"}

# The public names. A test holds this list, the module and a frozen copy of the list to each other.
from collections.abc import Sequence
from typing import Any

import cdktf
from cdktf import AnnotationMetadataEntryType as AnnotationMetadataEntryType
from cdktf import Annotations as Annotations
from cdktf import AnyListList as AnyListList
from cdktf import AnyListMap as AnyListMap
from cdktf import AnyMap as AnyMap
from cdktf import AnyMapList as AnyMapList
from cdktf import AppConfig as AppConfig
from cdktf import AssetType as AssetType
from cdktf import AzurermBackend as AzurermBackend
from cdktf import AzurermBackendConfig as AzurermBackendConfig
from cdktf import BooleanList as BooleanList
from cdktf import BooleanListList as BooleanListList
from cdktf import BooleanListMap as BooleanListMap
from cdktf import BooleanMap as BooleanMap
from cdktf import BooleanMapList as BooleanMapList
from cdktf import CloudBackend as CloudBackend
from cdktf import CloudBackendConfig as CloudBackendConfig
from cdktf import CloudWorkspace as CloudWorkspace
from cdktf import ComplexComputedList as ComplexComputedList
from cdktf import ComplexList as ComplexList
from cdktf import ComplexMap as ComplexMap
from cdktf import ComplexObject as ComplexObject
from cdktf import ConsulBackend as ConsulBackend
from cdktf import ConsulBackendConfig as ConsulBackendConfig
from cdktf import CosBackend as CosBackend
from cdktf import CosBackendAssumeRole as CosBackendAssumeRole
from cdktf import CosBackendConfig as CosBackendConfig
from cdktf import DataTerraformRemoteStateAzurermConfig as DataTerraformRemoteStateAzurermConfig
from cdktf import DataTerraformRemoteStateConfig as DataTerraformRemoteStateConfig
from cdktf import DataTerraformRemoteStateConsulConfig as DataTerraformRemoteStateConsulConfig
from cdktf import DataTerraformRemoteStateCosConfig as DataTerraformRemoteStateCosConfig
from cdktf import DataTerraformRemoteStateGcsConfig as DataTerraformRemoteStateGcsConfig
from cdktf import DataTerraformRemoteStateHttpConfig as DataTerraformRemoteStateHttpConfig
from cdktf import DataTerraformRemoteStateLocalConfig as DataTerraformRemoteStateLocalConfig
from cdktf import DataTerraformRemoteStateOssConfig as DataTerraformRemoteStateOssConfig
from cdktf import DataTerraformRemoteStatePgConfig as DataTerraformRemoteStatePgConfig
from cdktf import DataTerraformRemoteStateRemoteConfig as DataTerraformRemoteStateRemoteConfig
from cdktf import DataTerraformRemoteStateS3Config as DataTerraformRemoteStateS3Config
from cdktf import DefaultTokenResolver as DefaultTokenResolver
from cdktf import DynamicListTerraformIterator as DynamicListTerraformIterator
from cdktf import EncodingOptions as EncodingOptions
from cdktf import FileProvisioner as FileProvisioner
from cdktf import FnGenerated as FnGenerated
from cdktf import GcsBackendConfig as GcsBackendConfig
from cdktf import HttpBackend as HttpBackend
from cdktf import HttpBackendConfig as HttpBackendConfig
from cdktf import IAnyProducer as IAnyProducer
from cdktf import IAspect as IAspect
from cdktf import IFragmentConcatenator as IFragmentConcatenator
from cdktf import IImportableConfig as IImportableConfig
from cdktf import IInterpolatingParent as IInterpolatingParent
from cdktf import IListProducer as IListProducer
from cdktf import IManifest as IManifest
from cdktf import ImportableResource as ImportableResource
from cdktf import INumberProducer as INumberProducer
from cdktf import IPostProcessor as IPostProcessor
from cdktf import IRemoteWorkspace as IRemoteWorkspace
from cdktf import IResolvable as IResolvable
from cdktf import IResolveContext as IResolveContext
from cdktf import IResource as IResource
from cdktf import IResourceConstructor as IResourceConstructor
from cdktf import IScopeCallback as IScopeCallback
from cdktf import IStackSynthesizer as IStackSynthesizer
from cdktf import IStringProducer as IStringProducer
from cdktf import ISynthesisSession as ISynthesisSession
from cdktf import ITerraformAddressable as ITerraformAddressable
from cdktf import ITerraformDependable as ITerraformDependable
from cdktf import ITerraformIterator as ITerraformIterator
from cdktf import ITerraformResource as ITerraformResource
from cdktf import ITokenMapper as ITokenMapper
from cdktf import ITokenResolver as ITokenResolver
from cdktf import LazyAnyValueOptions as LazyAnyValueOptions
from cdktf import LazyBase as LazyBase
from cdktf import LazyListValueOptions as LazyListValueOptions
from cdktf import LazyStringValueOptions as LazyStringValueOptions
from cdktf import ListTerraformIterator as ListTerraformIterator
from cdktf import LocalBackend as LocalBackend
from cdktf import LocalBackendConfig as LocalBackendConfig
from cdktf import LocalExecProvisioner as LocalExecProvisioner
from cdktf import Manifest as Manifest
from cdktf import MapList as MapList
from cdktf import MapTerraformIterator as MapTerraformIterator
from cdktf import NamedCloudWorkspace as NamedCloudWorkspace
from cdktf import NamedRemoteWorkspace as NamedRemoteWorkspace
from cdktf import NumberListList as NumberListList
from cdktf import NumberListMap as NumberListMap
from cdktf import NumberMap as NumberMap
from cdktf import NumberMapList as NumberMapList
from cdktf import OssAssumeRole as OssAssumeRole
from cdktf import OssBackend as OssBackend
from cdktf import OssBackendConfig as OssBackendConfig
from cdktf import PgBackend as PgBackend
from cdktf import PgBackendConfig as PgBackendConfig
from cdktf import Postcondition as Postcondition
from cdktf import Precondition as Precondition
from cdktf import PrefixedRemoteWorkspaces as PrefixedRemoteWorkspaces
from cdktf import RemoteBackend as RemoteBackend
from cdktf import RemoteBackendConfig as RemoteBackendConfig
from cdktf import RemoteExecProvisioner as RemoteExecProvisioner
from cdktf import ResolveOptions as ResolveOptions
from cdktf import Resource as Resource
from cdktf import ResourceTerraformIterator as ResourceTerraformIterator
from cdktf import S3BackendAssumeRoleConfig as S3BackendAssumeRoleConfig
from cdktf import S3BackendAssumeRoleWithWebIdentityConfig as S3BackendAssumeRoleWithWebIdentityConfig
from cdktf import S3BackendConfig as S3BackendConfig
from cdktf import S3BackendEndpointConfig as S3BackendEndpointConfig
from cdktf import SSHProvisionerConnection as SSHProvisionerConnection
from cdktf import StackAnnotation as StackAnnotation
from cdktf import StackManifest as StackManifest
from cdktf import StringConcat as StringConcat
from cdktf import StringListList as StringListList
from cdktf import StringListMap as StringListMap
from cdktf import StringMap as StringMap
from cdktf import StringMapList as StringMapList
from cdktf import TaggedCloudWorkspaces as TaggedCloudWorkspaces
from cdktf import TerraformAssetConfig as TerraformAssetConfig
from cdktf import TerraformBackend as TerraformBackend
from cdktf import TerraformCondition as TerraformCondition
from cdktf import TerraformDataSource as TerraformDataSource
from cdktf import TerraformElement as TerraformElement
from cdktf import TerraformElementMetadata as TerraformElementMetadata
from cdktf import TerraformHclModuleConfig as TerraformHclModuleConfig
from cdktf import TerraformMetaArguments as TerraformMetaArguments
from cdktf import TerraformModule as TerraformModule
from cdktf import TerraformModuleConfig as TerraformModuleConfig
from cdktf import TerraformModuleProvider as TerraformModuleProvider
from cdktf import TerraformModuleUserConfig as TerraformModuleUserConfig
from cdktf import TerraformOutputConfig as TerraformOutputConfig
from cdktf import TerraformProvider as TerraformProvider
from cdktf import TerraformProviderConfig as TerraformProviderConfig
from cdktf import TerraformProviderGeneratorMetadata as TerraformProviderGeneratorMetadata
from cdktf import TerraformRemoteState as TerraformRemoteState
from cdktf import TerraformResource as TerraformResource
from cdktf import TerraformResourceConfig as TerraformResourceConfig
from cdktf import TerraformResourceImport as TerraformResourceImport
from cdktf import TerraformResourceLifecycle as TerraformResourceLifecycle
from cdktf import TerraformResourceMoveById as TerraformResourceMoveById
from cdktf import TerraformResourceMoveByTarget as TerraformResourceMoveByTarget
from cdktf import TerraformResourceTargets as TerraformResourceTargets
from cdktf import TerraformStack as TerraformStack
from cdktf import TerraformStackMetadata as TerraformStackMetadata
from cdktf import TerraformVariableConfig as TerraformVariableConfig
from cdktf import TerraformVariableValidationConfig as TerraformVariableValidationConfig
from cdktf import Testing as Testing
from cdktf import TestingAppConfig as TestingAppConfig
from cdktf import Tokenization as Tokenization
from cdktf import TokenizedStringFragments as TokenizedStringFragments
from cdktf import VariableType as VariableType
from cdktf import WinrmProvisionerConnection as WinrmProvisionerConnection
from constructs import Construct as Construct
from constructs import IConstruct as IConstruct
from constructs import IValidation as IValidation

from cloudres_cdktf.bundling.construct import PythonAsset as PythonAsset
from cloudres_cdktf.computing.construct import compute as compute
from cloudres_cdktf.config.values.unknown import Unknown as Unknown
from cloudres_cdktf.errors import CloudresError as CloudresError
from cloudres_cdktf.errors import InputError as InputError
from cloudres_cdktf.errors import SynthError as SynthError
from cloudres_cdktf.errors import UnknownValueError as UnknownValueError
from cloudres_cdktf.expressions import AnyRef as AnyRef
from cloudres_cdktf.expressions import Dynamic as Dynamic
from cloudres_cdktf.expressions import Lazy as Lazy
from cloudres_cdktf.expressions import ListRef as ListRef
from cloudres_cdktf.expressions import MapRef as MapRef
from cloudres_cdktf.expressions import NumberRef as NumberRef
from cloudres_cdktf.expressions import Ref as Ref
from cloudres_cdktf.expressions import StringRef as StringRef
from cloudres_cdktf.expressions import dynamic as dynamic
from cloudres_cdktf.expressions import dynamic_items as dynamic_items
from cloudres_cdktf.expressions import literal as literal
from cloudres_cdktf.expressions.casts import Op as Op
from cloudres_cdktf.expressions.casts import TerraformSelf as TerraformSelf
from cloudres_cdktf.expressions.casts import Token as Token
from cloudres_cdktf.expressions.casts import expression as expression
from cloudres_cdktf.expressions.forms import for_list as for_list
from cloudres_cdktf.expressions.forms import for_map as for_map
from cloudres_cdktf.expressions.forms import splat as splat
from cloudres_cdktf.expressions.forms import try_ as try_
from cloudres_cdktf.expressions.functions import Fn as Fn
from cloudres_cdktf.expressions.iterators import TerraformCount as TerraformCount
from cloudres_cdktf.expressions.iterators import TerraformIterator as TerraformIterator
from cloudres_cdktf.expressions.run_values import path_module as path_module
from cloudres_cdktf.expressions.run_values import path_root as path_root
from cloudres_cdktf.expressions.run_values import terraform_workspace as terraform_workspace
from cloudres_cdktf.lookups.results import LookupResult as LookupResult
from cloudres_cdktf.lookups.results import lookup as lookup
from cloudres_cdktf.runtime.builtin import DataConfig as DataConfig
from cloudres_cdktf.runtime.builtin import DataResource as DataResource
from cloudres_cdktf.tree.elements.assets.constructs import TerraformAsset as TerraformAsset
from cloudres_cdktf.tree.elements.assets.source_folder import SourceFolder as SourceFolder
from cloudres_cdktf.tree.elements.blocks import TerraformCheck as TerraformCheck
from cloudres_cdktf.tree.elements.blocks import TerraformImport as TerraformImport
from cloudres_cdktf.tree.elements.blocks import TerraformMoved as TerraformMoved
from cloudres_cdktf.tree.elements.blocks import TerraformRemoved as TerraformRemoved
from cloudres_cdktf.tree.elements.module import TerraformHclModule as TerraformHclModule
from cloudres_cdktf.tree.elements.moved_from import moved_from as moved_from
from cloudres_cdktf.tree.elements.named_values import TerraformLocal as TerraformLocal
from cloudres_cdktf.tree.elements.named_values import TerraformVariable as TerraformVariable
from cloudres_cdktf.tree.elements.outputs import TerraformOutput as TerraformOutput
from cloudres_cdktf.tree.elements.repeats import collect as collect
from cloudres_cdktf.tree.elements.repeats import collect_by_key as collect_by_key
from cloudres_cdktf.tree.elements.stack import Stage as Stage
from cloudres_cdktf.tree.policy.aspects import Aspects as Aspects
from cloudres_cdktf.tree.policy.policies import Policies as Policies
from cloudres_cdktf.tree.policy.policies import PolicyElement as PolicyElement
from cloudres_cdktf.tree.policy.protection import protect as protect
from cloudres_cdktf.tree.policy.tags import Tags as Tags
from cloudres_cdktf.tree.synth.app import App as App

# These are made from a table, so their types are the core's, with what we add.
class S3Backend(cdktf.S3Backend):
    """Keeps the stack's state in Terraform's `s3` backend, with its settings as keywords."""

    def __init__(
        self, scope: Construct, *, bucket: str, key: str, use_lockfile: bool | None = None, **options: Any
    ) -> None: ...

class GcsBackend(cdktf.GcsBackend):
    """Keeps the stack's state in Terraform's `gcs` backend, with its settings as keywords."""

    def __init__(
        self,
        scope: Construct,
        *,
        bucket: str,
        access_token: str | None = None,
        credentials: str | None = None,
        encryption_key: str | None = None,
        impersonate_service_account: str | None = None,
        impersonate_service_account_delegates: Sequence[str] | None = None,
        kms_encryption_key: str | None = None,
        prefix: str | None = None,
        storage_custom_endpoint: str | None = None,
    ) -> None: ...

class _StateOutputs:
    def get(self, output: str) -> Ref: ...
    def get_boolean(self, output: str) -> Ref: ...

class DataTerraformRemoteState(_StateOutputs, cdktf.DataTerraformRemoteState):
    """Reads the outputs of a state in Terraform's `remote` backend."""

class DataTerraformRemoteStateAzurerm(_StateOutputs, cdktf.DataTerraformRemoteStateAzurerm):
    """Reads the outputs of a state in Terraform's `azurerm` backend."""

class DataTerraformRemoteStateConsul(_StateOutputs, cdktf.DataTerraformRemoteStateConsul):
    """Reads the outputs of a state in Terraform's `consul` backend."""

class DataTerraformRemoteStateCos(_StateOutputs, cdktf.DataTerraformRemoteStateCos):
    """Reads the outputs of a state in Terraform's `cos` backend."""

class DataTerraformRemoteStateGcs(_StateOutputs, cdktf.DataTerraformRemoteStateGcs):
    """Reads the outputs of a state in Terraform's `gcs` backend."""

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        bucket: str,
        storage_custom_endpoint: str | None = None,
        **options: Any,
    ) -> None: ...

class DataTerraformRemoteStateHttp(_StateOutputs, cdktf.DataTerraformRemoteStateHttp):
    """Reads the outputs of a state in Terraform's `http` backend."""

class DataTerraformRemoteStateLocal(_StateOutputs, cdktf.DataTerraformRemoteStateLocal):
    """Reads the outputs of a state in Terraform's `local` backend."""

class DataTerraformRemoteStateOss(_StateOutputs, cdktf.DataTerraformRemoteStateOss):
    """Reads the outputs of a state in Terraform's `oss` backend."""

class DataTerraformRemoteStatePg(_StateOutputs, cdktf.DataTerraformRemoteStatePg):
    """Reads the outputs of a state in Terraform's `pg` backend."""

class DataTerraformRemoteStateS3(_StateOutputs, cdktf.DataTerraformRemoteStateS3):
    """Reads the outputs of a state in Terraform's `s3` backend."""
